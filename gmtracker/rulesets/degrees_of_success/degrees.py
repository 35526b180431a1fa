"""Degrees of success and of failure."""


def grade(face: int, score: int) -> tuple[bool, int]:
    return face <= score, abs(score - face) // 10
