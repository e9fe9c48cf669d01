"""Run by the installer: `user_path.py add|remove FOLDER`. NSIS itself would cut a long PATH short."""

import sys


def edited(path: str, folder: str, *, present: bool) -> str:
    """Every other entry stays exactly as it was written."""
    entries = path.split(";") if path else []
    others = [entry for entry in entries if entry.strip('"').rstrip("\\").casefold() != folder.casefold()]
    if not present:
        return ";".join(others)
    return path if others != entries else ";".join([*entries, folder])


if __name__ == "__main__" and sys.platform == "win32":
    import winreg

    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        try:
            before, kind = winreg.QueryValueEx(key, "Path")
        except FileNotFoundError:
            before, kind = "", winreg.REG_EXPAND_SZ
        winreg.SetValueEx(key, "Path", 0, kind, edited(before, sys.argv[2], present=sys.argv[1] == "add"))
