"""Keep addresses out of a model."""


def scrub(line: str) -> str:
    return " ".join(word for word in line.split() if "://" not in word and "@" not in word)
