"""Accepting an invitation."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from tenants.actions import invitations
from tenants.admin import accounts
from tenants.errors import Problem

_ROUTE = "join"


def follow_link(request: HttpRequest, token: str) -> HttpResponse:
    return accounts.keep_token(request, token, _ROUTE)


def join(request: HttpRequest) -> HttpResponse:
    token = request.session.get(_ROUTE, "")
    try:
        invitation = invitations.presented(token)
    except Problem as problem:
        return accounts.notice(request, "This link does not work", problem.detail, problem.status)
    form = accounts.JoinForm(request, invitation.email, was_mailed=invitation.was_mailed)
    context = {
        "title": f"Join {invitation.tenant.slug}",
        "text": f"{invitation.email} is invited with the role of {invitation.role}.",
        "form": form,
        "button": "Accept the invitation",
    }
    response = accounts.page(request, "form", context)
    if not form.is_valid():
        return response
    try:
        if person := form.existing_login():
            membership = invitations.accept_as(token, person)
        else:
            membership = invitations.accept_with_new_login(token, form.password)
    except Problem as problem:
        return accounts.refused(response, form, problem)
    del request.session[_ROUTE]
    accounts.enter(request, membership)
    messages.success(request, f"You have joined {invitation.tenant.slug}.")
    return redirect("admin:index")
