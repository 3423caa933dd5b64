"""The JSON API. See docs/api.md."""

from bookstore.settings import variables
from bookstore.settings.environment import DATA_DIR

API_CALLS_PER_MINUTE = {
    "anonymous": variables.whole_number("GRUNDY_API_LIMIT_ANONYMOUS", 300, least=0),
    "reader": variables.whole_number("GRUNDY_API_LIMIT_READER", 600, least=0),
    "key": variables.whole_number("GRUNDY_API_LIMIT_KEY", 60_000, least=0),
}
API_CALLS_FILE = DATA_DIR / "api-calls.sqlite3"

# Cookies are not allowed across origins, so another site's page never acts as a signed-in reader.
CORS_ALLOWED_ORIGINS: list[str] = variables.parsed(
    "GRUNDY_API_ORIGINS",
    variables.each(variables.origin),
    default=[],
    must_be="addresses like https://www.books.example, with no path, separated by commas",
)
CORS_URLS_REGEX = r"^/api/"
CORS_ALLOW_HEADERS = ["authorization", "content-type", "if-none-match"]
CORS_EXPOSE_HEADERS = ["etag", "retry-after"]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["bookstore.api.access.authentication.CallerAuthentication"],
    "DEFAULT_THROTTLE_CLASSES": ["bookstore.api.access.throttling.CallsPerMinute"],
    "DEFAULT_PARSER_CLASSES": ["bookstore.api.protocol.json.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["bookstore.api.protocol.json.JsonRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "bookstore.api.protocol.json.AlwaysJson",
    "DEFAULT_SCHEMA_CLASS": "bookstore.api.protocol.schema.OperationSchema",
    "EXCEPTION_HANDLER": "bookstore.api.protocol.problems.handle_exception",
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Grundy",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "DESCRIPTION": (
        "A bookshop's catalogue, shelves and recommendations. The catalogue and the shop's own "
        "shelves are open to anyone. `/me/` is for an app that acts for one reader, and "
        "`/readers/` for a back end with an API key. Errors are RFC 9457 problem details."
    ),
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_PATCH": False,
    "ENFORCE_NON_BLANK_FIELDS": True,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": [],
    "APPEND_COMPONENTS": {
        "securitySchemes": {
            "key": {
                "type": "http",
                "scheme": "bearer",
                "description": "The shop's API key, from `grundy create_api_key` or the admin. "
                "Use it on your server: this is the only web page from which it works.",
            },
            "token": {
                "type": "http",
                "scheme": "bearer",
                "description": "A reader's token, from /account/tokens/.",
            },
            "signature": {
                "type": "apiKey",
                "in": "header",
                "name": "Authorization",
                "description": "`Signature EXPIRY:HMAC:READER`, which the shop's own site makes "
                "for a signed-in customer. It opens that reader's shelves and nothing else.",
            },
            "session": {"type": "apiKey", "in": "cookie", "name": "sessionid"},
        }
    },
}
