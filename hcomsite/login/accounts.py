"""The rules for accounts, and the admin's forms that keep them."""

from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import AdminUserCreationForm, UserChangeForm
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from messaging.callers import SYSTEM
from messaging.lib.admin.base import BoundedIds
from messaging.lib.transactions import writing
from messaging.models import Agent
from messaging.selectors.accounts import find_owner
from messaging.services.names import RESERVED

_OWNERS_BOXES = ("is_active", "is_staff", "is_superuser")


def check_account_name(name: str) -> None:
    """Agents answer a person by name, so the name must mean nobody else."""
    if name.lower() in (*RESERVED, SYSTEM.name):
        raise ValidationError(f"The name {name} is reserved.")
    if Agent.objects.filter(name=name.lower()).exists():
        raise ValidationError(f"{name} is an agent's name.")


def end_logins(account: User) -> None:
    """Django only ignores an inactive account's sessions, and would honour them again once it is active."""
    with writing():
        for session in list(Session.objects.all()):
            if session.get_decoded().get(SESSION_KEY) == str(account.pk):
                session.delete()


class _CreationForm(AdminUserCreationForm[User]):
    def clean_username(self) -> str:
        check_account_name(self.cleaned_data["username"])
        return super().clean_username()


class _ChangeForm(UserChangeForm[User]):
    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        if "username" in self.changed_data:
            check_account_name(name)
        return name

    def clean(self) -> dict[str, Any] | None:
        for box in _OWNERS_BOXES if self.instance == find_owner() else ():
            if box in self.changed_data and not self.cleaned_data.get(box):
                self.add_error(box, "This is the owner's account, which login links open. It must keep this.")
        return super().clean()


class AccountAdmin(BoundedIds, UserAdmin[User]):
    form = _ChangeForm
    add_form = _CreationForm

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_delete_permission(request, obj) and not (obj and obj == find_owner())

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if "is_active" in form.changed_data:
            end_logins(obj)
