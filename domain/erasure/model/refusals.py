"""Erasures that cannot be asked for or stopped, and what a forgotten member rules out."""

from domain.core.model.refusals import Refusal


class ErasureRefusal(Refusal):
    pass


class OnlyAdminsErase(ErasureRefusal, code="erasure.only_admins_erase"):
    pass


class NoErasureWaiting(ErasureRefusal, code="erasure.no_erasure_waiting"):
    pass


class NotYoursToStop(ErasureRefusal, code="erasure.not_yours_to_stop"):
    pass
