; Django and its REST framework.

; URLs. `include` takes a module's name, a list or its variable, or a pair of that and a namespace.
((call
  function: (_) @_name
  arguments: (argument_list
    . [(keyword_argument value: (_) @path) (_) @path]
    . (call
      function: (_) @_include
      arguments: (argument_list
        . [(string) @module (tuple . [(string) @module (_) @value] . (_)? @alias) (_) @value]
        (keyword_argument name: (_) @_key value: (_) @alias)?)) @body))
  @route.mount (#any-of? @_name "path" "re_path" "url" "urls.path" "urls.re_path") (#last-name? @_include "include")
  (#last-name? @_key "namespace") (#set! imports "django") (#set! separator ":"))
((call function: (_) @_name arguments: (argument_list . (_) @path . (attribute attribute: (_) @_urls) @body))
  @route.group (#any-of? @_name "path" "re_path" "url" "urls.path" "urls.re_path") (#eq? @_urls "urls") (#set! imports "django"))
((call
  function: (_) @_name
  arguments: (argument_list
    . (_) @path
    . (call
      function: (attribute attribute: (_) @_adapter)
      arguments: (argument_list . (dictionary (pair key: (string) @method value: (string) @only)+))) @value
    (keyword_argument name: (_) @_key value: (_) @alias)?))
  @route (#any-of? @_name "path" "re_path" "url" "urls.path" "urls.re_path") (#eq? @_adapter "as_view") (#last-name? @_key "name")
  (#set! imports "django") (#set! keeps_slash) (#set! adapter "as_view") (#set! by_class))
((call
  function: (_) @_name
  arguments: (argument_list
    . [(keyword_argument value: (_) @path) (_) @path]
    . [(identifier) @value (attribute) @value (call) @value (lambda) @value (keyword_argument value: (_) @value)]
    (keyword_argument name: (_) @_key value: (_) @alias)?))
  @route (#any-of? @_name "path" "re_path" "url" "urls.path" "urls.re_path") (#last-name? @_key "name")
  (#set! imports "django") (#set! keeps_slash) (#set! adapter "as_view"))
((call function: (_) @_name arguments: (argument_list . [(string) @path (tuple . (string) @path)])) @named
  (#eq? @_name "include") (#set! imports "django") (#set! edge "imports"))

; Lists of URLs that are added to one another. A file that only gathers them imports no framework.
((list_splat [(identifier) (attribute)] @value) @route.mount (#ends-with? @value "urlpatterns" "_patterns" "_urls") (#inside? @route.mount "list"))
((binary_operator left: [(identifier) (attribute)] @value "+") @route.mount (#ends-with? @value "urlpatterns" "_urls") (#set! also))
((binary_operator "+" right: [(identifier) (attribute)] @value) @route.mount (#ends-with? @value "urlpatterns" "_urls"))
((augmented_assignment left: (identifier) @object right: [(identifier) (attribute)] @value) @route.mount
  (#eq? @object "urlpatterns") (#set! also))
((augmented_assignment left: (identifier) @object right: (_) @body) @route.group
  (#ends-with? @object "patterns" "urls") (#set! imports "django rest_framework"))
((call function: (attribute object: (identifier) @object) @_call arguments: (_) @body) @route.group
  (#ends-with? @object "patterns" "urls") (#ends-with? @_call ".append" ".extend" ".insert") (#set! imports "django"))

; The converters of a path's parameters.
((call function: (_) @name arguments: (argument_list . (_) @object)) @hand_over
  (#eq? @name "register_converter") (#set! imports "django") (#set! runs "to_python") (#set! edge "calls") (#set! also))
((call function: (_) @name arguments: (argument_list . (_) @object)) @hand_over
  (#eq? @name "register_converter") (#set! imports "django") (#set! runs "to_url") (#set! edge "calls"))

; A route that is asked for by its name. `redirect` also takes paths and objects.
((call function: (_) @name arguments: (argument_list . [(keyword_argument value: (_) @path) (_) @path])) @channel.send
  (#any-of? @name "reverse" "reverse_lazy" "urls.reverse") (#set! imports "django rest_framework")
  (#set! channel "route name") (#set! edge "references"))
((call function: (_) @name arguments: (argument_list . (string . (string_start) . (string_content) . (string_end)) @path)) @channel.send
  (#any-of? @name "redirect" "resolve_url") (#set! imports "django") (#set! channel "route name") (#set! edge "references"))

; The routers of the REST framework. A router's routes stand wherever its `urls` do.
((call
  function: (attribute object: (_) @object) @_call
  arguments: (argument_list
    . [(string) @path (keyword_argument value: (string) @path)]
    . [(identifier) @value (attribute) @value (keyword_argument value: (_) @value)]
    [(string) @alias (keyword_argument name: (_) @_key value: (_) @alias)]?))
  @route (#ends-with? @_call ".register") (#last-name? @_key "basename" "base_name") (#set! imports "rest_framework rest_framework_nested django")
  (#set! from "rest_framework rest_framework_nested rest_framework_extensions") (#set! keeps_slash) (#set! by_class))
((attribute object: (_) @value attribute: (_) @_urls) @route.mount (#eq? @_urls "urls") (#set! imports "rest_framework django"))
((decorator
  (call
    function: (_) @_name
    arguments: (argument_list
      [
        (keyword_argument name: (_) @_detail value: (true) @condition)
        (keyword_argument name: (_) @_methods value: (_ (_)+ @method))
        (keyword_argument name: (_) @_path value: (_) @path)
        (keyword_argument name: (_) @_alias value: (_) @alias)
        (list (_)+ @method)
        (true) @condition
      ]*)))
  @route.action (#last-name? @_name "action") (#last-name? @_detail "detail") (#last-name? @_methods "methods")
  (#last-name? @_path "url_path") (#last-name? @_alias "url_name") (#set! imports "rest_framework") (#set! method "GET"))

; Settings. An installed app is a package or its `AppConfig`, and brings its models and migrations.
((call function: (identifier) @_name arguments: (argument_list . (identifier) @_settings . (string) @path)) @named
  (#eq? @_name "getattr") (#eq? @_settings "settings") (#set! imports "django.conf")
  (#set! template "django.conf.settings.$1") (#set! edge "references"))
((call function: (_) @_name arguments: (argument_list . (string (string_content) @_key) . (string) @path)) @named
  (#ends-with? @_name "environ.setdefault") (#eq? @_key "DJANGO_SETTINGS_MODULE") (#set! imports "os") (#set! edge "imports"))
([(assignment left: (identifier) @pattern right: (_) @item) (augmented_assignment left: (identifier) @pattern right: (_) @item)] @named
  (#ends-with? @pattern "_APPS") (#set! edge "imports") (#set! also)
  (#set! template "$1|$1.apps|$1.models|$1.admin|$1.migrations.$?"))
([(assignment left: (identifier) @pattern right: (_) @item) (augmented_assignment left: (identifier) @pattern right: (_) @item)] @channel.send
  (#ends-with? @pattern "_APPS") (#set! channel "django app") (#set! edge "calls") (#set! also))
([(assignment left: (identifier) @pattern right: (_) @item) (augmented_assignment left: (identifier) @pattern right: (_) @item)] @named
  (#ends-with? @pattern "_APPS" "MIDDLEWARE" "_BACKENDS") (#set! edge "calls") (#set! also)
  (#set! template "$1.ready|$1.__call__|$1.process_view|$1.process_request|$1.process_response|$1.process_exception|$1.process_template_response|$1.authenticate|$1.get_user|$1.has_perm"))
([(assignment left: (identifier) @pattern right: (_) @item) (augmented_assignment left: (identifier) @pattern right: (_) @item)] @named
  (#ends-with? @pattern "ROOT_URLCONF" "_IMPORTS") (#set! edge "imports"))
([(assignment left: (identifier) @pattern right: (_) @item) (augmented_assignment left: (identifier) @pattern right: (_) @item)] @named
  (#capitalised? @pattern)
  (#ends-with? @pattern "MIDDLEWARE" "_BACKEND" "_BACKENDS" "_CLASS" "_CLASSES" "_APPLICATION" "_RUNNER" "_VALIDATORS" "_HASHERS"
    "_FINDERS" "_STORAGE" "STORAGES" "_ROUTERS" "_HANDLER" "_HANDLERS" "_PROCESSORS" "_ADAPTER" "_FORMS" "_VIEW" "_RENDERER" "_PIPELINE"
    "_SERIALIZER" "TEMPLATES" "LOGGING" "CACHES" "REST_FRAMEWORK" "SIMPLE_JWT" "SPECTACULAR_SETTINGS")
  (#set! edge "references"))
((assignment left: (identifier) @pattern right: (string) @item) @named
  (#starts-with? @pattern "handler4" "handler5") (#set! imports "django") (#set! edge "references"))
((call function: (attribute object: (identifier) @pattern) @_call arguments: (_) @item) @named
  (#ends-with? @pattern "_APPS" "MIDDLEWARE" "_BACKENDS") (#ends-with? @_call ".append" ".extend" ".insert") (#set! edge "imports"))
((class_definition
  body: (block
    (expression_statement (assignment left: (_) @_key right: (string) @path))
    (function_definition name: (_) @_ready) @value))
  @channel.serve (#last-name? @_key "name") (#last-name? @_ready "ready") (#set! imports "django.apps") (#set! channel "django app"))
((assignment left: (_) @_key right: (string) @path) @named
  (#eq? @_key "name") (#inside? @named "expression_statement/block/class_definition") (#set! imports "django.apps")
  (#set! template "$1.models|$1.admin|$1.migrations.$?") (#set! edge "imports"))

; A migration needs those that it lists.
((tuple . (string (string_content) @label) . (string (string_content) @check.number) @path .) @channel.send
  (#starts-with? @check.number "0") (#inside? @channel.send "list/assignment") (#set! imports "django.db")
  (#set! channel "files") (#set! template "$1/migrations/$2.py") (#set! edge "imports"))

; Management commands.
((call function: (_) @name arguments: (argument_list . (_) @path)) @channel.send
  (#last-name? @name "call_command") (#set! imports "django.core") (#set! channel "django command") (#set! edge "calls"))

; The signals of a model go by what is done to its `sender`.
((decorator
  (call
    function: (_) @_name
    arguments: (argument_list . [(list (_) @_signal) (_) @_signal] (keyword_argument name: (_) @_key value: (_) @object))))
  @event.listener (#last-name? @_name "receiver") (#last-name? @_signal "pre_save" "post_save") (#last-name? @_key "sender")
  (#set! imports "django") (#set! template "model save") (#set! also))
((decorator
  (call
    function: (_) @_name
    arguments: (argument_list . [(list (_) @_signal) (_) @_signal] (keyword_argument name: (_) @_key value: (_) @object))))
  @event.listener (#last-name? @_name "receiver") (#last-name? @_signal "pre_delete" "post_delete") (#last-name? @_key "sender")
  (#set! imports "django") (#set! template "model delete") (#set! also))
((call function: (attribute) @_name arguments: (argument_list . (_) @value . [(keyword_argument name: (_) @_key value: (_) @object) (identifier) @object]))
  @event.listener (#ends-with? @_name "pre_save.connect" "post_save.connect") (#last-name? @_key "sender")
  (#set! imports "django") (#set! template "model save"))
((call function: (attribute) @_name arguments: (argument_list . (_) @value . [(keyword_argument name: (_) @_key value: (_) @object) (identifier) @object]))
  @event.listener (#ends-with? @_name "pre_delete.connect" "post_delete.connect") (#last-name? @_key "sender")
  (#set! imports "django") (#set! template "model delete"))
((call function: (attribute object: [(attribute object: (_) @object attribute: (_) @_manager) (_) @object] attribute: (_) @name) @check.callee)
  @event.emit (#ends-with? @check.callee ".save" ".asave" "objects.create" "objects.acreate" "_or_create") (#last-name? @_manager "objects")
  (#set! template "model save"))
((call function: (attribute object: (_) @object attribute: (_) @name) @_call) @event.emit
  (#ends-with? @_call ".delete" ".adelete") (#set! template "model delete") (#set! also))

; Other signals, as Django and Blinker have them, go by their variable.
((decorator
  (call function: (_) @_name arguments: (argument_list . (list . [(identifier) @event (attribute attribute: (_) @event)] @object))))
  @event.listener (#last-name? @_name "receiver") (#set! imports "django") (#set! also))
((decorator
  (call
    function: (_) @_name
    arguments: (argument_list
      . [
        [(identifier) @event (attribute attribute: (_) @event)] @object
        (list [(identifier) @event (attribute attribute: (_) @event)] @object .)
      ])))
  @event.listener (#last-name? @_name "receiver") (#set! imports "django"))
((call
  function: (attribute object: [(identifier) @event (attribute attribute: (_) @event)] @object) @_call
  arguments: (argument_list . [(identifier) (attribute)] @value))
  @event.listener (#ends-with? @_call ".connect") (#not-capitalised? @value) (#set! imports "django blinker flask"))
((decorator [
  (attribute object: [(identifier) @event (attribute attribute: (_) @event)] @object) @_call
  (call function: (attribute object: [(identifier) @event (attribute attribute: (_) @event)] @object) @_call)
]) @event.listener (#ends-with? @_call ".connect" ".connect_via"))
((call function: (attribute object: [(identifier) @event (attribute attribute: (_) @event)] @object attribute: (_) @name) @_call)
  @event.emit (#ends-with? @_call ".send" ".send_robust" ".asend" ".asend_robust") (#set! also))

; Selection reads the senders of these channels, which nothing serves.

; What may send a request, whether or not the client is known.
((call function: (attribute object: (_) @check.client attribute: (_) @name) @check.call) @channel.send
  (#ends-with? @check.call ".get" ".post" ".put" ".patch" ".delete" ".head" ".options" ".trace" ".generic" ".request")
  (#ends-with? @check.client "client" "Client()" "client()" "browser" "api" ".app")
  (#set! channel "visit") (#set! template "any") (#set! also))
((call function: (attribute attribute: (_) @name) @check.call arguments: (argument_list . (string) @check.address))
  @channel.send (#ends-with? @check.call ".get" ".post" ".put" ".patch" ".delete" ".head" ".options" ".trace")
  (#not-contains? @check.call "factory." "Factory()." "rf." "objects." "mock." "mocker." "responses.") (#not-inside? @channel.send "decorator")
  (#contains? @check.address "/") (#set! channel "visit") (#set! template "any") (#set! also))
((call
  function: (attribute attribute: (_) @name) @check.call
  arguments: (argument_list . [(binary_operator) (call) (identifier) (attribute) (keyword_argument)] @check.address))
  @channel.send (#ends-with? @check.call ".get" ".post" ".put" ".patch" ".delete" ".head" ".options" ".trace")
  (#not-contains? @check.call "factory." "Factory()." "rf." "objects." "mock." "mocker." "responses.") (#not-inside? @channel.send "decorator")
  (#contains? @check.address "/" "url" "URL" "path" "endpoint" "reverse") (#set! channel "visit") (#set! template "any") (#set! also))

; What may go to any address: a redirect that is followed, a method that is computed, a live server.
((keyword_argument name: (_) @name value: (_) @check.value) @channel.send
  (#eq? @name "follow") (#not-any-of? @check.value "False") (#set! channel "any route") (#set! template "any") (#set! also))
((call function: (identifier) @name arguments: (argument_list . (_) @check.client)) @channel.send
  (#eq? @name "getattr") (#ends-with? @check.client "client") (#set! channel "any route") (#set! template "any") (#set! also))
((attribute attribute: (_) @name) @channel.send (#not-inside? @channel.send "call")
  (#ends-with? @channel.send "client.get" "client.post" "client.put" "client.patch" "client.delete")
  (#set! channel "any route") (#set! template "any") (#set! also))
((attribute attribute: (_) @name) @channel.send
  (#eq? @name "live_server_url") (#set! channel "any route") (#set! template "any") (#set! also))
((binary_operator left: (call function: (identifier) @name) "+" right: (_) @check.rest) @channel.send
  (#eq? @name "reverse") (#not-contains? @check.rest "?") (#set! imports "django rest_framework")
  (#set! channel "any route") (#set! template "any") (#set! also))
((call function: (_) @name) @channel.send
  (#any-of? @name "resolve" "urls.resolve" "get_resolver" "is_valid_path" "translate_url") (#set! imports "django.urls")
  (#set! channel "resolved address") (#set! template "any") (#set! also))

; A template that is no file, and a request that no client sends.
((call function: (_) @name) @channel.send
  (#last-name? @name "Template" "from_string") (#set! imports "django.template jinja2")
  (#set! channel "any template") (#set! template "any") (#set! also))
((call function: (_) @name) @channel.send
  (#ends-with? @name "RequestFactory" "HttpRequest" "RequestContext") (#set! imports "django rest_framework")
  (#set! channel "own request") (#set! template "any") (#set! also))

; This assertion fetches the page that it expects, unless it is told not to.
((call function: (attribute attribute: (_) @name) arguments: (argument_list . (_) . [(keyword_argument value: (_) @path) (_) @path]) @check.arguments)
  @channel.send (#eq? @name "assertRedirects") (#not-contains? @check.arguments "fetch_redirect_response=False")
  (#set! channel "visit") (#set! also))
