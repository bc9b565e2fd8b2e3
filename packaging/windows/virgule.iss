; Inno Setup 6. Untested. app/build.py defines Version, App and Work.

[Setup]
AppName=Virgule
AppVersion={#Version}
DefaultDirName={autopf}\Virgule
PrivilegesRequired=lowest
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
DisableProgramGroupPage=yes
ChangesAssociations=yes
SetupIconFile={#Work}\virgule\virgule.ico
UninstallDisplayIcon={app}\virgulew.exe
WizardStyle=modern

[InstallDelete]
Type: filesandordirs; Name: "{app}\_internal"
Type: filesandordirs; Name: "{app}\licences"

[Files]
Source: "{#App}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Virgule"; Filename: "{app}\virgulew.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\Virgule.File"; ValueType: string; ValueData: "Transcript"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Virgule.File\DefaultIcon"; ValueType: string; ValueData: "{app}\virgulew.exe,0"
Root: HKA; Subkey: "Software\Classes\Virgule.File\shell\open\command"; ValueType: string; ValueData: """{app}\virgulew.exe"" edit ""%1"""
#include Work + "\associations.iss"

[Run]
Filename: "{app}\virgulew.exe"; Description: "Open Virgule"; Flags: postinstall nowait skipifsilent
