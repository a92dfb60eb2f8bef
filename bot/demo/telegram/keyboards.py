"""What Telegram accepts as a reply markup."""

from bot.demo.telegram.errors import Json, bad_request
from bot.demo.telegram.markup import LINK_SCHEMES

MAX_BUTTONS = 100
MAX_BUTTONS_IN_ROW = 8
MAX_CALLBACK_BYTES = 64
MAX_COPIED_CHARACTERS = 256

Keyboard = list[list[Json]]


def read_keyboard(markup: Json) -> Keyboard:
    rows = [row for row in markup.get("inline_keyboard", []) if row]
    # Telegram drops the extra buttons in silence. A refusal lets a test notice the loss.
    if sum(map(len, rows)) > MAX_BUTTONS or any(len(row) > MAX_BUTTONS_IN_ROW for row in rows):
        raise bad_request("reply markup is too long")
    for row in rows:
        for button in row:
            _check(button)
    return rows


def _check(button: Json) -> None:
    if not button.get("text"):
        raise bad_request('can\'t parse inline keyboard button: Field "text" must not be empty')
    if button.get("style") not in (None, "success", "danger", "primary"):
        raise bad_request("can't parse inline keyboard button: invalid button style specified")
    if url := button.get("url"):
        if not url.lower().startswith(LINK_SCHEMES):
            raise bad_request(
                f"inline keyboard button URL '{url}' is invalid: Unsupported URL protocol"
            )
    elif data := button.get("callback_data"):
        if len(data.encode()) > MAX_CALLBACK_BYTES:
            raise bad_request("BUTTON_DATA_INVALID")
    elif "copy_text" in button:
        if not 0 < len(button["copy_text"].get("text", "")) <= MAX_COPIED_CHARACTERS:
            raise bad_request("BUTTON_COPY_TEXT_INVALID")
    else:
        raise bad_request("text buttons are unallowed in the inline keyboard")
