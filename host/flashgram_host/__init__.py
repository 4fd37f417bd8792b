"""What a person runs: the commands, PlatformIO, the serial link and the simulator."""
