"""Who is in a chat, as the Bot API describes it."""

from bot.demo.telegram.chats import Chat, User
from bot.demo.telegram.errors import Json

_ADMIN_RIGHTS = dict.fromkeys(
    (
        *("can_manage_chat", "can_delete_messages", "can_manage_video_chats", "can_change_info"),
        *("can_restrict_members", "can_promote_members", "can_invite_users"),
        *("can_post_stories", "can_edit_stories", "can_delete_stories"),
    ),
    True,
)
_MUTED_RIGHTS = dict.fromkeys(
    (
        *("can_send_messages", "can_send_audios", "can_send_documents", "can_send_photos"),
        *("can_send_videos", "can_send_video_notes", "can_send_voice_notes", "can_send_polls"),
        *("can_send_other_messages", "can_add_web_page_previews", "can_react_to_messages"),
        *("can_change_info", "can_invite_users", "can_pin_messages", "can_manage_topics"),
        "can_edit_tag",
    ),
    False,
)
_DETAILS: dict[str, Json] = {
    "creator": {"is_anonymous": False},
    "administrator": {"is_anonymous": False, "can_be_edited": False, **_ADMIN_RIGHTS},
    "restricted": {"is_member": True, "until_date": 0, **_MUTED_RIGHTS},
    "kicked": {"until_date": 0},
}


def chat_member(user: User, status: str) -> Json:
    return {"user": user.to_json(), "status": status} | _DETAILS.get(status, {})


def status_of(user: User, chat: Chat) -> str:
    if user.id not in chat.members:
        return "left"
    if user.id not in chat.admin_ids:
        return "member"
    return "creator" if user is chat.owner else "administrator"
