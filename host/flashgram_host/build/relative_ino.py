"""A script for PlatformIO, which drops the quotes from an .ino file's path and then cannot find the file.

Converted from within the project, the file has a relative path, so that "Zoë's sketches" may be among its parents.
"""

from typing import Any

from SCons.Script import DefaultEnvironment  # type: ignore[import-untyped]

convert = DefaultEnvironment().ConvertInoToCpp


def convert_within_project(env: Any) -> None:
    before = env.fs.getcwd()
    env.fs.chdir(env.Dir("$PROJECT_DIR"), change_os_dir=True)
    convert()
    env.fs.chdir(before, change_os_dir=True)


DefaultEnvironment().AddMethod(convert_within_project, "ConvertInoToCpp")
