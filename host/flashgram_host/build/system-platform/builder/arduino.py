"""PlatformIO framework script for the system's Arduino core."""

from pathlib import Path

from SCons.CacheDir import CacheDir
from SCons.Script import DefaultEnvironment

env = DefaultEnvironment()
board = env.BoardConfig()
arduino = Path(env.PioPlatform().manifest["arduino_core"])
core = str(arduino / "cores" / "arduino")

env.Append(
    # Debian's core uses DECIMAL_DIG, which its compiler's float.h withholds from C++.
    CPPDEFINES=["ARDUINO_ARCH_AVR", ("ARDUINO", 10808), ("DECIMAL_DIG", "__DECIMAL_DIG__")],
    CPPPATH=[core, str(arduino / "variants" / board.get("build.variant"))],
    LIBSOURCE_DIRS=[str(arduino / "libraries")],
)
if board.get("upload.use_1200bps_touch"):
    vendor, product = board.get("build.hwids")[0]
    env.Append(
        CPPDEFINES=[("USB_VID", vendor), ("USB_PID", product), ("USB_PRODUCT", env.StringifyMacro(board.get("name")))]
    )


class CoreCache(CacheDir):
    """Keeps the compiled core for all projects. It keeps nothing else, since a model holds private words."""

    def push(self, node):
        if "FrameworkArduino" in node.dir.name + node.name:
            super().push(node)


if not env.subst("$BUILD_CACHE_DIR"):  # the user has no cache of their own
    env.CacheDir(str(Path(env.subst("$PROJECT_CORE_DIR"), "compiled")), CoreCache)
env.Prepend(LIBS=[env.BuildLibrary("$BUILD_DIR/FrameworkArduino", core)])
