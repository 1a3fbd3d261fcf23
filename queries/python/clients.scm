; HTTP clients, those of tests too. A client must come from its package, or be a fixture that a
; plugin supplies. What is not called like a client must also be given something like an address.

; Flask's client is known by the method that makes it.
((call function: (attribute object: (call) @check.client attribute: (_) @name) @_call arguments: (argument_list . (_) @path)) @channel.send
  (#ends-with? @_call ".get" ".post" ".put" ".patch" ".delete") (#ends-with? @check.client ".test_client()") (#set! channel "http"))
((call
  function: (attribute object: (_) @object attribute: (_) @name) @_call
  arguments: (argument_list . [(keyword_argument name: (_) @_key value: (_) @path) (keyword_argument) (dictionary_splat) (_) @path]))
  @channel.send (#ends-with? @_call ".get" ".post" ".put" ".patch" ".delete" ".head" ".options" ".websocket_connect")
  (#ends-with? @object "client" "Client()" "client()" "requests" "httpx") (#last-name? @_key "url" "path")
  (#set! from "django.test rest_framework.test ninja.testing flask quart fastapi.testclient starlette.testclient httpx requests aiohttp webtest client admin_client async_client api_client test_client")
  (#set! channel "http") (#set! method "GET"))
((call
  function: (attribute object: (_) @object attribute: (_) @name) @_call
  arguments: (argument_list
    . [
      (string . (string_start) . (string_content) @_start)
      (string . (string_start) . (interpolation))
      (binary_operator)
      (call function: (_) @_maker)
      (identifier) @_variable
      (attribute) @_variable
    ] @path))
  @channel.send (#ends-with? @_call ".get" ".post" ".put" ".patch" ".delete" ".head" ".options")
  (#not-ends-with? @object "factory" "Factory()" "rf" "router" "args" "form") (#not-inside? @channel.send "decorator" "call")
  (#starts-with? @_start "/" "http:" "https:") (#last-name? @_maker "reverse" "url_for") (#ends-with? @_variable "url" "URL")
  (#set! from "django.test rest_framework.test ninja.testing flask fastapi.testclient starlette.testclient httpx requests aiohttp webtest")
  (#set! channel "http"))
((call
  function: (attribute object: (_) @object) @_call
  arguments: (argument_list . [(keyword_argument value: (_) @method) (_) @method] . [(keyword_argument value: (_) @path) (_) @path]))
  @channel.send (#ends-with? @_call ".request" ".generic" ".stream") (#ends-with? @object "client" "session" "requests" "httpx")
  (#set! from "django.test rest_framework.test fastapi.testclient starlette.testclient httpx requests aiohttp client admin_client async_client")
  (#set! channel "http"))

((call
  function: (attribute object: (_) @object) @_call
  arguments: (argument_list . (_) @path (keyword_argument name: (_) @_key value: (_) @method)?))
  @channel.send (#ends-with? @_call "client.open") (#last-name? @_key "method")
  (#set! from "flask client") (#set! channel "http") (#set! method "GET"))

; A browser's visit.
((call function: (attribute object: (_) @object attribute: (_) @name) @_call arguments: (argument_list . (_) @path)) @channel.send
  (#ends-with? @_call ".goto") (#set! from "playwright page") (#set! channel "http") (#set! method "GET"))
