"""Which view words each family of refusals."""

from collections.abc import Callable

from markupsafe import Markup

from bot.chat.views import refusals as core
from bot.chat.views import unreadable
from bot.features.collections.views import refusals as collections
from bot.features.conversions import views as conversions
from bot.features.erasure.views import erasure
from bot.features.expenses.views import refusals as expenses
from bot.features.files.views import refusals as files
from bot.features.merges import views as merges
from bot.features.payments.views import refusals as payments
from bot.features.payments.views import wallets
from bot.features.people.views import refusals as people
from bot.features.receipts import views as receipts
from bot.features.schedules.views import questions as schedules
from bot.language.catalogs import Words
from bot.language.text.unreadable import BadLine, Unreadable
from domain.collections.model.refusals import CollectionRefusal
from domain.conversions.model import ConversionRefusal
from domain.core.model.groups import Group
from domain.core.model.refusals import CoreRefusal, Refusal
from domain.erasure.model.erasure import ErasureRefusal
from domain.expenses.model.refusals import BillRefusal, ExpenseRefusal, SplitRefusal
from domain.files.model.refusals import FileRefusal
from domain.merges.model import MergeRefusal
from domain.payments.model.refusals import PaymentRefusal, PayToRefusal
from domain.payments.model.wallets import WalletRefusal
from domain.people.model.refusals import MemberRefusal
from domain.receipts.model.refusals import ScanRefusal
from domain.schedules.model.schedules import ScheduleRefusal

_WORDINGS: dict[type[Refusal], Callable[..., Markup]] = {
    BadLine: lambda _, bad, group: unreadable.bad_line(_, bad, explain(_, bad.cause, group)),
    Unreadable: unreadable.explain,
    CoreRefusal: core.explain,
    MemberRefusal: people.explain,
    ExpenseRefusal: expenses.explain_expenses,
    SplitRefusal: expenses.explain_splits,
    BillRefusal: expenses.explain_bills,
    ScanRefusal: lambda _, refusal, _group: receipts.explain(_, refusal),
    PaymentRefusal: payments.explain_payments,
    PayToRefusal: payments.explain_payto,
    WalletRefusal: wallets.explain,
    CollectionRefusal: collections.explain,
    ScheduleRefusal: schedules.explain,
    ConversionRefusal: conversions.explain,
    FileRefusal: files.explain,
    MergeRefusal: merges.explain,
    ErasureRefusal: erasure.explain,
}


def explain(_: Words, refusal: Refusal, group: Group) -> Markup:
    family = next(kind for kind in type(refusal).__mro__ if kind in _WORDINGS)
    return _WORDINGS[family](_, refusal, group)
