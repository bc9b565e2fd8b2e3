<?xml version="1.0" encoding="UTF-8"?>
<!-- The file types that a desktop does not know already. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-virgule">
    <comment>Virgule project</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="virgule"/>
    <glob pattern="*.virgule"/>
  </mime-type>
  <mime-type type="text/x-sbv">
    <comment>YouTube captions</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.sbv"/>
  </mime-type>
  <mime-type type="application/ttml+xml">
    <comment>TTML captions</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.ttml"/>
  </mime-type>
  <mime-type type="application/x-otranscribe">
    <comment>oTranscribe transcript</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.otr"/>
  </mime-type>
</mime-info>
