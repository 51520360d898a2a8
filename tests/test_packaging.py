import subprocess
import sys
import zipfile
from pathlib import Path


def test_the_wheel_has_one_import_name_and_its_data(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=Path(__file__).parents[1], check=True, capture_output=True)
    names = set(zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist())
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"motorium"}
    data = ("py.typed", "plugins/l2r/conf/config.yaml", "hardware/sim/models/quadruped.xml")
    data += ("plugins/rt1/weights/kitchen/model.safetensors", "hardware/sim/models/parts/hand.xml")
    assert {f"motorium/{name}" for name in data} <= names
