"""Taking keys, tokens, passwords and private keys out of text, by their shape or their label.

The patterns look ahead only within bounds, so a pasted blob costs time in step with its length.
The server links to this file, so it imports nothing of the client's.
"""

import re

MARK = "[redacted]"

PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    # With no end in sight it was pasted in part: take what looks like its body.
    r"(?:(?:(?!-----BEGIN).){0,20000}?-----END [A-Z0-9 ]{0,40}-----"
    r"|(?:(?:\s|\\[nr])*+(?:[A-Za-z0-9+/=]{16,}|(?:Proc-Type|DEK-Info): \S+))*)",
    re.DOTALL,
)
_SHAPES = (
    r"ms_[A-Za-z0-9]{8}_[A-Za-z0-9]{20,}",  # Memorysite
    r"sk-(?=[\w-]{0,200}[\dA-Z])[\w-]{20,}",  # OpenAI, Anthropic and others
    r"[sr]k_(?:live|test)_\w{10,}|whsec_[\w+/=]{20,}",  # Stripe, Standard Webhooks
    r"gh[pousr]_\w{20,}|github_pat_\w{20,}",
    r"glpat-[\w.-]{19,}\w",  # GitLab
    r"xox[a-z]-[\w-]{10,}|xapp-[\w-]{10,}|(?<=hooks\.slack\.com/services/)[\w/]{20,}",
    r"(?:AKIA|ASIA)[A-Z0-9]{16}",  # AWS
    r"AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}",  # Google
    r"(?:npm|hf|gsk|dop_v1|shpat|lin_api)_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{30,}",
    r"SG\.[\w-]{16,}\.[\w-]{16,}|hvs\.[\w-]{20,}|AGE-SECRET-KEY-\w{20,}",
    r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",  # JSON Web Tokens
)
_SHAPED = re.compile(rf"(?:(?<![A-Za-z0-9-])|(?<=\\n))(?:{'|'.join(_SHAPES)})", re.ASCII)
# In these the first group stays, and the rest of the match is the secret.
_PLACED = tuple(
    re.compile(pattern, re.ASCII)
    for pattern in (
        r"(://[^\s/:@]{0,200}:)(?![$<{])[^\s/]{1,200}(?=@)",
        r"(://)[A-Za-z0-9]{24,200}(?=@)",
        r"(?i)(\bauthorization[\"']?[ :=]{1,3}[\"']?(?:bearer|basic|token) )[\w.~+/=-]+",
        r"(?i)(\bbearer )(?=[a-z._-]{0,200}\d)[\w.~+/=-]{16,}",
        r"(?i)(\bcookie: )[\w.-]{1,100}=[^\n\"']+",
        r"(\bcurl\b[^\n]{0,300}? (?:-u|--user)[ =]?[\"']?[^\s:]{0,100}:)(?!\$)[^\s\"']+",
        r"(\b(?:mysql\w{0,5}|mariadb)\b[^\n]{0,300}? -p|\bsshpass -p ?)(?!\$)\S+",
        r"([?&](?:sig|signature|key|X-Amz-Signature)=)[\w%+/=-]{16,}",
    )
)
_LABELLED = re.compile(
    r"""
    (?P<label>
        (?P<password> pass(?:word|wd|phrase) | (?<![a-z])pwd | (?<=[_-])pass )
      | secret | token | credentials?
      | (?:api|access|secret|private|signing|encryption|master|license|account|auth)[ _-]?key
      | (?-i:_KEY) | key_base
    )
    (?:
        (?P<sign> (?:\\?["'`\]*]){0,2} (?::[ ]?str(?:ing)?(?=[ ]?=))? [ \t]{0,20} (?::=|=>|[:=]) )
        (?![:=]) (?:\*\*)? [ \t]{0,20}
      | (?P<prose> (?:[ ](?:for|of|to|on)(?:[ ]\S{1,60}){1,3}?)? [ ](?:is|was)(?:[ ]now)? | [ ]to )
        :?[ ]
      | [ ]
    )
    (?:
        (?P<quote> \\?["'`] ) (?P<quoted> (?:(?!(?P=quote))(?:\\.|[^\n\\])){1,4000} ) (?P=quote)
      | (?P<bare> <[\w -]{1,60}> | [^\s"'`]{1,4000}+ )
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)
# A name for a secret, or the code that fetches one.
_REFERENCE = re.compile(
    r"\$\{?[A-Z_]+\b.*|\$[a-z_]+|\$[({].*|\{.*\}|<[\w -]+>|\*+|\.{3}|\[redacted\].*"
    r"|[A-Za-z_.]+[(\[](?:[\w.]*[)\]].*|[\w.]*)|(?:self|this|os|process|settings|config)\.[\w.]+"
)
_PLAIN_WORD = re.compile(
    r"str|string|int|bool|bytes|secretstr|none|null|nil|true|false|undefined|password|the|an?|not"
    r"|in|on|at|for|be|too|now|still|also|never|always|only|just|it|its|my|your|our|their|this|that"
    r"|what|set|sent|kept|read|wrong|correct|(?:in)?valid|empty|blank|weak|optional|same|long|short",
    re.IGNORECASE,
)
_PREDICATE = re.compile(r"[a-z]+(?:ed|ing|ly|ble)")
_SHORTEST_KEY = 8


def redact(text: str) -> str:
    text = _SHAPED.sub(MARK, PRIVATE_KEY.sub(MARK, text))
    for pattern in _PLACED:
        text = pattern.sub(rf"\1{MARK}", text)
    return _without_labelled(text)


def _without_labelled(text: str) -> str:
    kept: list[str] = []
    copied = position = 0
    while found := _LABELLED.search(text, position):
        group = "quoted" if found["quoted"] else "bare"
        value = found["quoted"] or found["bare"].rstrip(",;.") or found["bare"]
        if _is_secret(found, value):
            kept += [text[copied : found.start(group)], MARK]
            copied = position = found.start(group) + len(value)
        else:
            # What stood for the value may be the next label, as in "secret token: ...".
            position = found.end("label")
    return "".join(kept) + text[copied:]


def _is_secret(found: re.Match[str], value: str) -> bool:
    if _REFERENCE.fullmatch(value) or _PLAIN_WORD.fullmatch(value.rstrip(")]}:?!")):
        return False
    is_mixed = bool(re.search(r"\d", value) and re.search("[A-Za-z]", value))
    if found["sign"]:
        is_setting = found["label"].isupper() and not value.isdigit()
        return bool(found["password"]) or is_setting or is_mixed or len(value) >= _SHORTEST_KEY
    if found["password"]:
        if found["prose"] and found["prose"] != " to":
            return not _PREDICATE.fullmatch(value)
        flag = found.string[max(0, found.start() - 2) : found.start()] == "--"
        return is_mixed or bool(found["quoted"]) or (flag and not value.startswith("-"))
    return is_mixed and len(value) >= _SHORTEST_KEY
