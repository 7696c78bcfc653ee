"""Times and counts in words."""


def clock_text(seconds: float, tenths: bool = False) -> str:
    minutes, rest = divmod(int(max(seconds, 0) * 10 + 1e-6), 600)
    return f"{minutes:02}:{rest // 10:02}" + (f".{rest % 10}" if tenths else "")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
