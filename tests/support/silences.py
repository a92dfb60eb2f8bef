"""The local Bot API server keeps no record of which messages made no sound."""

from bot.demo.telegram import messaging


def note_silences(monkeypatch, chat):
    """A list that gets, for each message sent to the chat from now on, whether it was silent."""
    send, silences = messaging._send, []

    def noting_silence(world, params, *rest):
        if params.number("chat_id") == chat.id:
            silences.append(params.flag("disable_notification"))
        return send(world, params, *rest)

    monkeypatch.setattr(messaging, "_send", noting_silence)
    return silences
