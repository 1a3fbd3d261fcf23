//! What Django and its common applications find by convention, as far as selection needs it.
//! A `*` in a name stands for any text.

use crate::facts::{HOLE, fits_template};

/// A project runs Django if any of its files imports one of these, or something below it.
pub const IMPORTS: &[&str] = &[
    "django.test",
    "django.urls",
    "django.apps",
    "django.db",
    "django.core.management",
    "django.conf.urls",
    "pytest_django",
    "rest_framework.test",
];
pub const ADMIN: &str = "django.contrib.admin";
/// Where the functions come from that make the entries of a URLconf.
pub const URL_MAKERS: &[&str] =
    &["django.urls", "django.conf.urls", "rest_framework.routers", "rest_framework_nested"];
/// Their routes hang on an application, which brings them along.
pub const OTHER_SERVERS: &[&str] = &["flask", "fastapi", "starlette", "ninja", "quart", "aiohttp"];
pub const TEST_CLIENTS: &[&str] = &["django.test", "rest_framework.test"];
/// They send requests whose addresses are not read, or go through all the views.
pub const OTHER_CLIENTS: &[&str] = &[
    "asgiref.testing",
    "channels.testing",
    "django_webtest",
    "graphene_django.utils.testing",
    "mechanicalsoup",
    "schemathesis",
    "strawberry.django.test",
    "strawberry_django.test",
    "test_plus",
    "wagtail.test",
    "webtest",
    "werkzeug.test",
];
pub const OTHER_CLIENT_FIXTURES: &[&str] =
    &["django_app", "django_app_factory", "live_server", "tp"];
/// Their views and commands describe all the others.
pub const SCHEMA_MAKERS: &[&str] = &[
    "drf_spectacular.generators",
    "drf_spectacular.views",
    "drf_yasg.generators",
    "drf_yasg.views",
    "rest_framework.documentation",
    "rest_framework.schemas",
];
pub const SCHEMA_COMMANDS: &[&str] =
    &["generate_swagger", "generateschema", "show_urls", "spectacular"];

/// The channels of `django.scm` that nothing serves. They only mark their senders.
pub const VISIT: &str = "visit";
pub const ANY_ROUTE: &str = "any route";
pub const RESOLVE: &str = "resolved address";
pub const ANY_TEMPLATE: &str = "any template";
pub const OWN_REQUEST: &str = "own request";

/// The classes of tests that send no request by themselves.
pub const TEST_BASES: &str = "\
    TestCase SimpleTestCase TransactionTestCase IsolatedAsyncioTestCase \
    APITestCase APISimpleTestCase APITransactionTestCase URLPatternsTestCase";
/// A test is kept from the database unless its base or one of these lets it in.
pub const DATABASE_WORDS: &str = "\
    databases db django_db transactional_db live_server admin_client admin_user django_user_model \
    django_db_setup django_db_blocker django_db_reset_sequences django_db_serialized_rollback django_app";

/// The modules of which Django or its runner may use anything, by their stems.
pub const DISCOVERED: &str = "apps runtests formats sitecustomize";
/// Those that applications from elsewhere look for. None of the [`KNOWN_PACKAGES`] does, but allauth.
pub const DISCOVERED_BY_OTHERS: &str = "\
    search_indexes documents translation lookups components wagtail_hooks cms_* *_registry rules \
    preferences menus badges oauth2_validators provider";
/// A runner with one of these may find tests that Django would not.
pub const DISCOVERY_WORDS: &str = "pattern build_suite load_tests_for_label test_loader";
/// The files whose top-level code starts the runner.
pub const STARTERS: &str = "manage runtests";
/// The classes that Django looks for in a package that the settings name.
pub const FOUND_CLASSES: &str = "DatabaseWrapper SessionStore";
/// The commands that the runner calls, which a project can replace.
pub const RUNNER_COMMANDS: &str = "test migrate flush loaddata createcachetable check";

/// A module that declares one of these holds settings, whatever it is called.
pub const CORE_SETTINGS: &str =
    "INSTALLED_APPS ROOT_URLCONF MIDDLEWARE DATABASES TEMPLATES SECRET_KEY";
/// Those that Django reads, and the known packages.
pub const SETTINGS: &str = "\
    ABSOLUTE_URL_* ADMIN* ALLOWED_* APPEND_SLASH ASGI_* AUTH* CACHE* CSRF_* DATA* DATE* DEBUG* \
    DECIMAL_* DEFAULT_* DISALLOWED_* EMAIL_* FILE_* FIRST_DAY_* FIXTURE_* FORCE_* FORM* GDAL_* GEO* \
    IGNORABLE_* INSTALLED_* INTERNAL_IPS LANGUAGE* LOCALE_* LOGGING* LOGIN_* LOGOUT_* MAILERS MANAGERS \
    MEDIA_* MESSAGE_* MIDDLEWARE* MIGRATION_* MONTH_* NUMBER_* PASSWORD_* POSTGIS_* PREPEND_WWW \
    ROOT_* SECRET_* SECURE_* SERIALIZATION_* SERVER_EMAIL SESSION_* SHORT_DATE* SIGNING_* SIGNED_* SILENCED_* \
    SITE_ID SPATIALITE_* STATIC* STORAGES TASKS TEMPLATE* TEST_* THOUSAND_* TIME_* URLIZE_* USE_* WSGI_* \
    X_FRAME_* YEAR_* \
    ACCOUNT_* AWS_* AZURE_* BROKER_* CELERY* COMPRESS* CORS_* CRISPY_* FILTERS_* GS_* HEADLESS_* MFA_* \
    REST_* SHELL_PLUS* SIMPLE_JWT SOCIALACCOUNT_* SPECTACULAR_* SWAGGER_* REDOC_* USERSESSIONS_* WHITENOISE_*";
/// The packages whose settings are all among those.
pub const KNOWN_PACKAGES: &str = "\
    django allauth compressor corsheaders crispy_* debug_toolbar django_celery_* django_extensions \
    django_filters django_stubs_ext drf_spectacular drf_yasg rest_framework rest_framework_simplejwt \
    whitenoise celery environ dotenv decouple dj_database_url";

/// The first folders of the templates that Django and common applications render.
pub const FOREIGN_TEMPLATES: &str = "\
    account allauth comments django* flatpages mfa oauth2_provider openid registration rest_framework* \
    socialaccount two_factor usersessions wagtail*";
/// Those that they render or extend outside a folder of their own.
pub const SHARED_TEMPLATES: &str =
    "400.html 403.html 403_csrf.html 404.html 500.html base*.html *_base.html sitemap*.xml";
/// How the template ends that a view of such a base renders if it names none.
pub const DEFAULT_TEMPLATES: &[(&str, &str)] = &[
    ("*_list.html", "*ListView MultipleObjectTemplateResponseMixin *TableView"),
    ("*_detail.html", "*DetailView SingleObjectTemplateResponseMixin"),
    ("*_form.html", "*Create*View *Update*View"),
    ("*_confirm_delete.html", "*DeleteView"),
    ("*_archive*.html", "*Archive*View"),
    ("*_filter.html", "*FilterView"),
];
pub const ASSET_EXTENSIONS: &str =
    "css scss less js mjs map png jpg jpeg gif svg ico webp avif woff woff2 ttf otf eot";

/// The bases in a module of models that make no model.
pub const NO_MODELS: &str = "\
    BaseModel *Choices *Manager *QuerySet *Form *Error *Exception *Field *Validator *Enum object ABC \
    Generic Protocol NamedTuple TypedDict Thread";
/// The packages that call on a model or a manager only what its base does, or what a string names.
pub const MODEL_USERS: &[&str] =
    &["django", "rest_framework", "factory", "model_bakery", "pytest_factoryboy", "django_filters"];

const MODEL_METHODS: &str = "\
    save asave save_base delete adelete refresh_from_db arefresh_from_db from_db clean clean_fields \
    full_clean validate_unique validate_constraints get_constraints get_deferred_fields check \
    get_absolute_url natural_key serializable_value prepare_database_save *_error_message pk id \
    get_*_display get_next_* get_previous_* has_*permission add_to_class \
    _check_* _do_* _get_* _is_pk_set _perform_* _prepare* _save_* _set_* _parse_* _validate_*";
const USER_METHODS: &str = "\
    get_* aget_* has_* ahas_* is_* set_* check_* acheck_* email* *name normalize_* last_login date_joined";
const MANAGER_METHODS: &str = "\
    _* get get_queryset get_*natural_key get_or_create create* update* bulk_* delete all none filter exclude \
    complex_filter annotate alias aggregate order_by reverse distinct extra defer only using values* \
    dates datetimes count exists contains first last earliest latest in_bulk iterator explain raw union \
    intersection difference select_* prefetch_* as_manager from_queryset db db_manager ordered query check \
    contribute_to_class deconstruct resolve_expression normalize_email make_random_password with_perm \
    aget* acreate* aupdate* abulk_* adelete acount aexists afirst alast aiterator";

/// The bases whose calls are known, each with the methods that Django may call on an heir.
pub const KNOWN_BASES: &[(&str, &[&str])] = &[
    ("Model", &[MODEL_METHODS]),
    ("AbstractUser AbstractBaseUser PermissionsMixin", &[MODEL_METHODS, USER_METHODS]),
    ("Manager QuerySet BaseUserManager UserManager", &[MANAGER_METHODS]),
];

/// Whether the name fits one in a list with spaces between its items.
pub fn is_among(list: &str, name: &str) -> bool {
    let fits = |item: &str| match item.contains('*') {
        true => fits_template(&item.replace('*', &HOLE.to_string()), name),
        false => item == name,
    };
    list.split_ascii_whitespace().any(fits)
}
