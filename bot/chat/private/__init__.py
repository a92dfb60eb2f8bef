"""Using a group from the private chat, with the group's own handlers.

`choosing` finds the group, `entering` opens it, `access` says who may do what, and `sharing`
decides which chat gets each message.
"""
