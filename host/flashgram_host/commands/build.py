"""`build`, `flash` and `toolchain`: from a project or a sketch to a board."""

from typing import Annotated

import typer

from flashgram.boards import BOARDS
from flashgram_host.build.toolchain import Choice, choose_toolchain
from flashgram_host.commands.board_steps import (
    Environment,
    Libraries,
    OtherBoard,
    Port,
    SketchPath,
    Tools,
    Verbose,
    announce_toolchain,
    build_firmware,
    port_chooser,
    share,
)
from flashgram_host.options import AsJson
from flashgram_host.terminal import say, show, show_json

app = typer.Typer()


@app.command()
def build(
    path: SketchPath,
    board: OtherBoard = None,
    libraries: Libraries = None,
    environment: Environment = None,
    tools: Tools = Choice.AUTO,
    verbose: Verbose = False,
    as_json: AsJson = False,
) -> None:
    """Build an export or your own sketch with PlatformIO."""
    from flashgram_host.build.sketches import open_sketch

    sketch = open_sketch(path, board, libraries or (), environment)
    firmware = build_firmware(sketch, announce_toolchain(sketch, tools), verbose)
    if as_json:
        show_json({**vars(firmware), "elf": str(firmware.elf), "hex": str(firmware.hex)})
        return
    model = f", {sketch.model_bytes:,} for the model" if 0 < sketch.model_bytes < firmware.flash_bytes else ""
    show(f"Flash: {share(firmware.flash_bytes, sketch.board.flash_bytes)}{model}")
    show(f"RAM:   {share(firmware.ram_bytes, sketch.board.ram_bytes)}, without the stack")
    show(str(firmware.hex))


@app.command()
def flash(
    path: SketchPath,
    port: Port = None,
    check: Annotated[
        bool, typer.Option(help="Ask an export's console for its model; for a sketch without one, do not.")
    ] = True,
    board: OtherBoard = None,
    libraries: Libraries = None,
    environment: Environment = None,
    tools: Tools = Choice.AUTO,
    verbose: Verbose = False,
) -> None:
    """Build, upload, and check the model on the board."""
    from flashgram_host.build.project import Project
    from flashgram_host.build.sketches import open_sketch
    from flashgram_host.link.flashing import check_upload, find_target, upload
    from flashgram_host.link.ports import usb_port_names

    sketch = open_sketch(path, board, libraries or (), environment)
    target = find_target(sketch, port, port_chooser())
    chosen, echo = announce_toolchain(sketch, tools), say if verbose else None
    firmware = build_firmware(sketch, chosen, verbose, target.build_flags())
    say(f"Uploading to {target}.")
    others = usb_port_names() - {target.place}
    upload(sketch, chosen, firmware, target, echo)
    if check and isinstance(sketch, Project):
        port = check_upload(target, others, sketch.model)
        show(f"The {sketch.board.title} on {port} answers with this model (checksum {sketch.model.checksum}).")
    else:
        show(f"Uploaded to {target}.")


@app.command()
def toolchain(tools: Tools = Choice.AUTO) -> None:
    """Say which AVR compiler `build` uses.

    Prints the PLATFORMIO_CORE_DIR that makes a plain `pio` use it too.
    """
    chosen = choose_toolchain(BOARDS["uno"], tools)
    say(f"AVR boards build with {chosen.description}.")
    show(str(chosen.core_folder))
