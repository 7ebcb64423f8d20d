from typing import Any

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm
from django.contrib.auth.views import LoginView, PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET
from rest_framework.request import Request
from rest_framework.response import Response

from hcom_cli.shared.wire.tokens import LoginLinkJSON
from hcomsite.login.throttle import count_attempt, forget_attempts
from hcomsite.ops.first_start import LOGIN_LINK_LIFETIME, login_link, owner_account
from messaging.lib.api.base import Endpoint
from messaging.lib.api.schema import documented
from messaging.lib.errors import Refused
from messaging.models import OneTimeCode
from messaging.services.credentials import redeem_code

_TEMPLATE = "hcomsite/login.html"


class _ThrottledForm(AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        if self.errors or self.request is None:
            return self.cleaned_data
        attempt = self.cleaned_data["username"], self.request.META.get("REMOTE_ADDR", "")[:64]
        try:
            count_attempt(*attempt)
        except Refused as refusal:
            raise ValidationError(f"{refusal.detail} {refusal.hint}", refusal.code) from None
        cleaned = super().clean()
        forget_attempts(*attempt)
        return cleaned


class PasswordLogin(LoginView):
    form_class = _ThrottledForm
    template_name = _TEMPLATE

    def form_invalid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_invalid(form)
        if form.has_error("__all__", "too_many_logins"):
            response.status_code = 429
        return response


class PasswordChange(SuccessMessageMixin[PasswordChangeForm], PasswordChangeView):
    template_name = "hcomsite/password.html"
    success_url = "/"
    success_message = "Your password has been changed."


@require_GET
@never_cache
def link_login(request: HttpRequest) -> HttpResponse:
    if redeem_code(OneTimeCode.Purpose.LOGIN, request.GET.get("code", "")):
        try:
            auth.login(request, owner_account())
        except Refused as refusal:
            return render(request, "refusal.html", {"refusal": refusal}, status=refusal.status)
    elif not request.user.is_authenticated:
        return render(request, _TEMPLATE, {"link_is_spent": True}, status=403)
    return redirect(settings.LOGIN_REDIRECT_URL)


class LoginLinks(Endpoint):
    @documented("create_login_link", answer=LoginLinkJSON, status=201)
    def post(self, request: Request) -> Response:
        """A link that logs a browser in as the owner, once. For the owner's device only."""
        if not self.caller.is_owner:
            raise Refused(
                "forbidden", "Only the owner's device can get a login link.", "Log in with your account.", 403
            )
        link: LoginLinkJSON = {
            "url": login_link(settings.HCOM_PUBLIC_URL or f"{request.scheme}://{request.get_host()}"),
            "expires_in_seconds": int(LOGIN_LINK_LIFETIME.total_seconds()),
        }
        return Response(link, status=201)
