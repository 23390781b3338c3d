"""Writes a file so that a reader, or a crash, finds either the whole new content or what was there before."""

import os
import secrets
from pathlib import Path

from crayonrails.system.files import located


def write_atomically(path: Path, data: bytes, *, replace: bool = True, private: bool = False) -> bool:
    """Without `replace`, it returns False for a file that exists, even one that another process has just made."""
    draft = path.parent / f".{secrets.token_hex(8)}.draft"
    mode = 0o600 if private else 0o666
    with located(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if replace:
                draft.replace(path)
            else:
                path.hardlink_to(draft)
        except FileExistsError:
            return False
        finally:
            draft.unlink(missing_ok=True)
    return True
