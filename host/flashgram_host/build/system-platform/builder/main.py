"""PlatformIO build script for the avr-gcc and avrdude on the system's PATH."""

from SCons.Script import COMMAND_LINE_TARGETS, Default, DefaultEnvironment

env = DefaultEnvironment()
board = env.BoardConfig()

env.Replace(
    CC="avr-gcc",
    CXX="avr-g++",
    AS="avr-as",
    AR="avr-gcc-ar",
    RANLIB="avr-gcc-ranlib",
    SIZETOOL="avr-size",
    ARFLAGS=["rc"],
    PROGNAME="firmware",
    PROGSUFFIX=".elf",
    UPLOADERFLAGS=["-p", "$BOARD_MCU", "-c", "$UPLOAD_PROTOCOL", "-b", "$UPLOAD_SPEED", "-D"],
    UPLOADCMD='avrdude $UPLOADERFLAGS -P "$UPLOAD_PORT" -U flash:w:$SOURCE:i',
)
env.Append(
    ASFLAGS=["-mmcu=$BOARD_MCU"],
    ASPPFLAGS=["-x", "assembler-with-cpp"],
    CCFLAGS=["-mmcu=$BOARD_MCU", "-Os", "-Wall", "-flto", "-ffunction-sections", "-fdata-sections"],
    CFLAGS=["-std=gnu11", "-fno-fat-lto-objects"],
    CXXFLAGS=["-std=gnu++11", "-fpermissive", "-fno-exceptions", "-fno-threadsafe-statics"],
    CPPDEFINES=[("F_CPU", "$BOARD_F_CPU")],
    LINKFLAGS=["-mmcu=$BOARD_MCU", "-Os", "-flto", "-fuse-linker-plugin", "-Wl,--gc-sections"],
    LIBS=["m"],
)

firmware = "$BUILD_DIR/${PROGNAME}.hex"
if "nobuild" not in COMMAND_LINE_TARGETS:
    convert = env.VerboseAction("avr-objcopy -O ihex -R .eeprom $SOURCE $TARGET", "Building $TARGET")
    env.Depends(env.Command(firmware, env.BuildProgram(), convert), "checkprogsize")
env.Alias("nobuild", firmware)
Default(env.Alias("buildprog", firmware))


def enter_bootloader(target, source, env):
    """avrdude resets most boards itself. One with native USB resets at 1200 baud, and comes back on a new port."""
    from platformio.public import list_serial_ports

    env.AutodetectUploadPort()
    if board.get("upload.use_1200bps_touch"):
        before = list_serial_ports()
        env.TouchSerialPort("$UPLOAD_PORT", 1200)
        env.Replace(UPLOAD_PORT=env.WaitForNewSerialPort(before))


env.AddPlatformTarget(
    "upload",
    firmware,
    [env.VerboseAction(enter_bootloader, "Finding the port"), env.VerboseAction("$UPLOADCMD", "Uploading $SOURCE")],
    "Upload",
)
