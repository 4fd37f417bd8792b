"""PlatformIO framework script for the system's Arduino core."""

from pathlib import Path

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
env.Prepend(LIBS=[env.BuildLibrary("$BUILD_DIR/FrameworkArduino", core)])
