import subprocess
import sys

# One thread holds the package's lock while the other comes for its module.
MEETING = """
import importlib.machinery, threading, time
from sensa_tray.runtime.import_order import import_packages_first
import_packages_first()
creating = threading.Event()

def create_slowly(loader, spec):
    if spec.name == "package":
        creating.set()
        time.sleep(0.3)

importlib.machinery.SourceFileLoader.create_module = create_slowly
thread = threading.Thread(target=lambda: __import__("package"))
thread.start()
creating.wait()
from package.module import NAME
thread.join()
print(NAME)
"""


def test_two_threads_can_import_a_package_and_its_module_at_once(tmp_path):
    (tmp_path / "package").mkdir()
    (tmp_path / "package" / "__init__.py").write_text("from package.module import NAME")
    (tmp_path / "package" / "module.py").write_text("NAME = 'whole'")
    result = subprocess.run([sys.executable, "-c", MEETING], cwd=tmp_path, capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("whole\n", "")
