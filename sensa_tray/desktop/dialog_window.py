"""The process behind `dialogs`: a line of JSON in, then lines of progress; the answer out as JSON."""

import json
import os
import sys
import threading
import tkinter as tk
from functools import partial
from tkinter import font, ttk
from typing import Any, NoReturn

from sensa_tray.desktop import APP_NAME


def _finish(answer: object) -> NoReturn:
    os.write(sys.stdout.fileno(), json.dumps(answer).encode())
    # The thread that watches standard input would hold up an orderly exit.
    os._exit(0)


def _follow_parent(progress: list[float]) -> None:
    for line in sys.stdin.buffer:
        progress[0] = float(line)
    os._exit(0)


def _show_progress(bar: ttk.Progressbar, progress: list[float]) -> None:
    if progress[0]:
        bar["value"] = progress[0]
        bar.pack(fill="x")
    bar.after(100, _show_progress, bar, progress)


def _build(root: tk.Tk, question: dict[str, Any], progress: list[float]) -> tk.Widget:
    """Returns the widget that takes the focus."""
    em_px = font.nametofont("TkDefaultFont").measure("0")
    frame = ttk.Frame(root, padding=2 * em_px)
    frame.pack(fill="both", expand=True)
    ttk.Label(frame, text=question["text"], wraplength=56 * em_px).pack(fill="x", pady=(0, em_px))
    place_for_bar = ttk.Frame(frame)
    place_for_bar.pack(fill="x")
    _show_progress(ttk.Progressbar(place_for_bar, maximum=1), progress)
    choices = [(label, partial(_finish, index)) for index, label in enumerate(question.get("choices", []))]
    focusable: list[tk.Widget] = []
    if "entry" in question:
        entry = ttk.Entry(frame)
        entry.insert(0, question["entry"])
        entry.select_range(0, "end")
        entry.bind("<Return>", lambda _: _finish(entry.get()))
        entry.pack(fill="x", pady=(0, em_px))
        focusable.append(entry)
        choices.append(("OK", partial(lambda: _finish(entry.get()))))
    for label, choose in [*choices, (question["dismiss"], partial(_finish, None))]:
        # Full width and tall, for a pointer held in VR.
        button = ttk.Button(frame, text=label, command=choose, padding=em_px * 3 // 4, width=-44)
        button.bind("<Return>", partial(lambda act, _: act(), choose))
        button.pack(fill="x", pady=(em_px // 2, 0))
        focusable.append(button)
    return focusable[-1 if question.get("cautious") else 0]


def main() -> None:
    question = json.loads(sys.stdin.buffer.readline())
    progress = [0.0]
    if sys.platform == "win32":
        from sensa_tray.desktop.windows.win32 import become_dpi_aware

        become_dpi_aware(per_monitor=False)
    root = tk.Tk(className=APP_NAME)
    root.withdraw()
    root.title(APP_NAME)
    root.resizable(False, False)
    if root.tk.call("tk", "windowingsystem") == "x11":
        ttk.Style().theme_use("clam")
    root.protocol("WM_DELETE_WINDOW", partial(_finish, None))
    root.bind("<Escape>", lambda _: _finish(None))
    focus = _build(root, question, progress)
    _set_icon(root)
    root.eval("tk::PlaceWindow . center")
    root.attributes("-topmost", True)
    focus.focus_force()
    # Only now: on Windows, loading a library can hang while another thread waits on standard input.
    threading.Thread(target=_follow_parent, args=(progress,), daemon=True).start()
    root.mainloop()


def _set_icon(root: tk.Tk) -> None:
    from sensa_tray.desktop.icons import png

    root.iconphoto(True, tk.PhotoImage(data=png("running", False, 32)))


if __name__ == "__main__":
    main()
