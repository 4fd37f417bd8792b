"""What the stand-ins for the OLED libraries in screens/ show, from what they send to Serial."""

from sketches import read_until


def next_picture(port):
    """The next picture that the screen gets: each text, by the x and y of its top left corner."""
    lines = read_until(port, b"\f").decode().removesuffix("\f").split("\r\n")[:-1]
    return {(int(x), int(y)): text for x, y, text in (line.split(" ", 2) for line in lines)}


def next_rows(port):
    """The texts of the next picture, from the top."""
    return [text for _, text in sorted(next_picture(port).items())]
