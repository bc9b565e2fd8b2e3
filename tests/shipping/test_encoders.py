import os
import shutil
import subprocess
import sys
from pathlib import Path

import av
import numpy as np
import pytest

from encoders import without_encoders

DECODE = """
import av, sys
frames = [frame.to_ndarray(format="gray") for frame in av.open(sys.argv[1]).decode(video=0)]
print(len(frames), round(frames[-1].mean(), -1), sys.argv[2] in open("/proc/self/maps").read())
"""


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("gcc"), reason="needs Linux, gcc")
@pytest.mark.parametrize("encoder", ["libx264", "libx265"])
def test_video_is_decoded_with_stand_ins_for_the_encoders(tmp_path, encoder):
    with av.open(film := tmp_path / "film.mp4", "w") as container:
        stream = container.add_stream(encoder, 25, width=64, height=64)
        frame = av.VideoFrame.from_ndarray(np.full((64, 64), 120, np.uint8), "gray")
        for each in (frame, None):
            container.mux(stream.encode(each))
    libraries = Path(av.__file__).parents[1] / "av.libs"
    given = [(f"av.libs/{file.name}", str(file), "BINARY") for file in libraries.iterdir()]
    taken = without_encoders(given, tmp_path)
    assert sorted(Path(source).name[:7] for _, source, _ in set(given) - set(taken)) == [
        "libx264",
        "libx265",
    ]
    (tmp_path / "av.libs").mkdir()
    for place, source, _ in taken:
        shutil.copyfile(source, tmp_path / place)
    shutil.copytree(libraries.with_name("av"), tmp_path / "av")
    command = [sys.executable, "-c", DECODE, film, f"{tmp_path}/av.libs/{encoder}"]
    said = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert said.split() == [b"1", b"120.0", b"True"]
