; HTTP clients. A `@callee` that the repository declares counts if it hands its address on to one.
; The grammar reads `await f<T>(x)` as a call of `await f`.

; `fetch`, and what is called like it. Settings that are not written in place may hold any method.

((call_expression
  function: [
    (await_expression [(identifier) (member_expression)] @callee)
    [(identifier) (member_expression)] @callee
  ] @check.call
  arguments: (arguments
    . [(string) (template_string) (binary_expression) (identifier) (member_expression) (call_expression) (ternary_expression) (new_expression) @check.new] @path
    . [
      (object (pair key: [(string (_) @check.key) (_) @check.key] value: [(string) @method [(member_expression) @check.constant] @method (_) @arguments]))
      (object [(spread_element) (shorthand_property_identifier) @check.key] @arguments)
      (object)
      (_) @arguments
    ]?))
  @channel.send (#ends-with? @check.call "etch" ".raw" ".request")
  (#any-of? @callee "fetch" "window.fetch" "globalThis.fetch" "self.fetch" "global.fetch" "event.fetch" "$fetch" "$fetch.raw" "ofetch" "useFetch" "useLazyFetch" "app.request")
  (#not-starts-with? @check.new "new Request") (#eq? @check.key "method") (#capitalised? @check.constant)
  (#set! channel "http") (#set! method "GET"))
((new_expression
  constructor: (identifier) @name
  arguments: (arguments
    . [(string) (template_string) (binary_expression)] @path
    . [
      (object (pair key: [(string (_) @check.key) (_) @check.key] value: [(string) @method [(member_expression) @check.constant] @method (_) @arguments]))
      (object [(spread_element) (shorthand_property_identifier) @check.key] @arguments)
      (object)
      (_) @arguments
    ]?))
  @channel.send (#any-of? @name "Request" "NextRequest" "EventSource") (#eq? @check.key "method") (#capitalised? @check.constant)
  (#set! channel "http") (#set! method "GET"))
((call_expression function: (_) @check.call arguments: (arguments . [(string) (template_string)] @path))
  @channel.send (#any-of? @check.call "useSWR" "useSWRImmutable" "cy.visit" "$.get" "$.getJSON") (#contains? @path "/")
  (#set! channel "http") (#set! method "GET"))
((call_expression function: (_) @check.call arguments: (arguments . (_) @path))
  @channel.send (#any-of? @check.call "navigator.sendBeacon" "$.post") (#set! channel "http") (#set! method "POST"))

; Browser tests: Playwright, Puppeteer and Cypress.

((call_expression function: (member_expression property: (_) @name) @check.call arguments: (arguments . (_) @path))
  @channel.send (#ends-with? @check.call "page.goto" "Page.goto") (#set! channel "http") (#set! method "GET"))
((call_expression
  function: (member_expression property: (_) @name) @check.call
  arguments: [
    (arguments . (string (string_fragment) @check.verb) @method . (_) @path)
    (arguments . [(string) (template_string) (binary_expression) (identifier)] @path)
  ])
  @channel.send (#eq? @check.call "cy.request")
  (#any-of? @check.verb "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "get" "post" "put" "patch" "delete")
  (#set! channel "http") (#set! method "GET"))

; `XMLHttpRequest`, and Angular's resources.

((call_expression function: (member_expression) @check.call arguments: (arguments . (string (string_fragment) @check.verb) @method . (_) @path))
  @channel.send (#ends-with? @check.call ".open") (#any-of? @check.verb "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD") (#set! channel "http"))
((call_expression
  function: (identifier) @name
  arguments: (arguments
    . (arrow_function
      body: [
        (statement_block (return_statement (object (pair key: (_) @check.url value: (_) @path))))
        (parenthesized_expression (object (pair key: (_) @check.url value: (_) @path)))
        [(string) (template_string) (binary_expression) (member_expression) (ternary_expression)] @path
      ]) @check.request))
  @channel.send (#set! imports "@angular/common/http") (#eq? @name "httpResource") (#eq? @check.url "url")
  (#not-contains? @check.request "method") (#set! channel "http") (#set! method "GET"))

; Clients that are generated from OpenAPI: Hey API's and its forerunner's, Orval's and oazapfts's.
; What they hand a request to is too general to be followed, and has the base in its settings.

((call_expression
  function: (member_expression object: (parenthesized_expression) @check.client property: (_) @name)
  arguments: (arguments . (object (pair key: (_) @check.url value: (string) @path)) .))
  @channel.send (#ends-with? @check.client "lient)") (#eq? @check.url "url")
  (#any-of? @name "get" "post" "put" "patch" "delete" "head" "options") (#set! channel "http") (#set! template "$?$1"))
((call_expression
  function: (identifier) @name
  arguments: (arguments
    [
      (object (pair key: (_) @check.method value: (string) @method) (pair key: (_) @check.url value: (_) @path))
      (object (pair key: (_) @check.url value: (_) @path) (pair key: (_) @check.method value: (string) @method))
    ]))
  @channel.send (#any-of? @name "__request" "customInstance") (#eq? @check.method "method") (#eq? @check.url "url")
  (#set! channel "http") (#set! template "$?$1"))
((call_expression
  function: (member_expression property: (_) @name)
  arguments: (arguments
    . (_) @path
    . [
      (object (pair key: (_) @check.key value: (string) @method))
      (call_expression arguments: (arguments (object (pair key: (_) @check.key value: (string) @method))))
    ]?))
  @channel.send (#set! imports "@oazapfts/runtime oazapfts") (#any-of? @name "fetchJson" "fetchText" "fetchBlob") (#eq? @check.key "method")
  (#set! channel "http") (#set! method "GET") (#set! template "$?$1"))

; A method for each verb: axios, ky, Angular's HttpClient, supertest. Maps have such methods too, so
; the object must come from a client's package, and it or the argument must look the part.

((call_expression
  function: [
    (member_expression object: (_) @object property: (_) @name) @callee
    (await_expression (member_expression object: (_) @object property: (_) @name) @callee)
  ] @check.call
  arguments: (arguments . [(string) (template_string) (binary_expression)] @path))
  @channel.send (#ends-with? @check.call ".get" ".post" ".put" ".patch" ".delete" ".head" ".options" ".$get" ".$post")
  (#any-of? @object "request" "page.request" "context.request" "this.$axios" "$axios" "this.$http") (#contains? @path "/")
  (#set! channel "http") (#set! template "$?$1"))
((call_expression
  function: [
    (member_expression object: (_) @object property: (_) @name) @callee
    (await_expression (member_expression object: (_) @object property: (_) @name) @callee)
  ] @check.call
  arguments: (arguments . [(_) @check.url [(string) (template_string) (binary_expression)] @check.path] @path))
  @channel.send (#ends-with? @check.call ".get" ".post" ".put" ".patch" ".delete" ".head" ".options")
  (#contains? @check.path "/") (#ends-with? @check.url "url" "Url" "URL" "uri" "ndpoint" "ENDPOINT")
  (#set! channel "http") (#set! from "axios ky got ofetch $fetch redaxios superagent supertest chai wretch umi-request @angular/common/http @nestjs/axios @playwright/test"))
((call_expression
  function: [
    (member_expression object: (_) @object property: (_) @name) @callee
    (await_expression (member_expression object: (_) @object property: (_) @name) @callee)
  ] @check.call
  arguments: (arguments . [(string) (template_string) (binary_expression) (identifier) (member_expression) (call_expression)] @path))
  @channel.send (#ends-with? @check.call ".get" ".post" ".put" ".patch" ".delete" ".head" ".options")
  (#ends-with? @object "xios" "api" "Api" "API" "ttp" "ttpService" "lient" "equest" "equests" "nstance" "agent" "ky" "got" "(app)" "(server)" "Server())")
  (#set! channel "http") (#set! from "axios ky got ofetch $fetch redaxios superagent supertest chai wretch umi-request @angular/common/http @nestjs/axios @playwright/test"))

; A request as one object: `axios({ url, method })`, Fastify's `inject`, `cy.request`, `$.ajax`.

((call_expression
  function: [
    (await_expression [(identifier) (member_expression)] @callee)
    [(identifier) (member_expression)] @callee
  ] @check.call
  arguments: (arguments
    . [
      (object (pair key: (_) @check.method value: [(string) @method (_) @arguments]) (pair key: (_) @check.url value: (_) @path))
      (object (pair key: (_) @check.url value: (_) @path) (pair key: (_) @check.method value: [(string) @method (_) @arguments])?)
      (string) @path
    ] .))
  @channel.send (#ends-with? @check.call "app.inject" "server.inject" "fastify.inject" "cy.request" "cy.visit" "$.ajax")
  (#any-of? @check.method "method" "type") (#any-of? @check.url "url" "path") (#set! channel "http") (#set! method "GET"))
((call_expression
  function: [
    (await_expression [[(identifier) (member_expression property: (_) @name)] @object] @callee)
    [[(identifier) (member_expression property: (_) @name)] @object] @callee
  ] @check.call
  arguments: (arguments
    . [
      (object
        [(pair key: (_) @check.method value: [(string) @method (_) @arguments]) [(shorthand_property_identifier) @check.method] @arguments]
        [(pair key: (_) @check.url value: (_) @path) [(shorthand_property_identifier) @check.url] @path])
      (object
        [(pair key: (_) @check.url value: (_) @path) [(shorthand_property_identifier) @check.url] @path]
        [(pair key: (_) @check.method value: [(string) @method (_) @arguments]) [(shorthand_property_identifier) @check.method] @arguments]?)
    ]))
  @channel.send (#eq? @check.method "method") (#eq? @check.url "url")
  (#ends-with? @check.call "equest" "inject" "xios" "etch" "api" "Api" "http" "lient" "nstance" "service" ".get" ".post" ".put" ".patch" ".delete")
  (#any-of? @name "request" "inject" "get" "post" "put" "patch" "delete")
  (#set! channel "http") (#set! method "GET") (#set! from "axios ky got ofetch $fetch redaxios superagent supertest chai wretch umi-request @angular/common/http @nestjs/axios @playwright/test fastify"))

; A client that is called itself, and the wrappers of any: by their names, or by a path in their place.

((call_expression
  function: [
    (await_expression [[(identifier) (member_expression property: (_) @check.member)] @object] @callee)
    [[(identifier) (member_expression property: (_) @check.member)] @object] @callee
  ] @check.call
  arguments: [
    (arguments . (string (string_fragment) @check.verb) @method . (_) @path)
    (arguments
      . [(string) (template_string) (binary_expression) (identifier) (member_expression)] @path
      . [
        (object (pair key: [(string (_) @check.key) (_) @check.key] value: [(string) @method [(member_expression) @check.constant] @method (_) @arguments]))
        (object [(spread_element) (shorthand_property_identifier) @check.key] @arguments)
        (object)
        (_) @arguments
      ]?)
  ])
  @channel.send (#ends-with? @check.call "etch" "etcher" "equest" "xios" "api" "Api" "http" "lient" "nstance" "got" "Json" "JSON")
  (#ends-with? @check.member "etch" "equest" "Json" "JSON")
  (#any-of? @check.verb "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "get" "post" "put" "patch" "delete")
  (#eq? @check.key "method") (#capitalised? @check.constant)
  (#set! channel "http") (#set! method "GET") (#set! from "axios ky got ofetch $fetch redaxios superagent wretch umi-request @angular/common/http @nestjs/axios @playwright/test node-fetch cross-fetch isomorphic-fetch undici hono fetch"))
((call_expression
  function: [(await_expression (_) @callee) (_) @callee]
  arguments: (arguments
    . [(identifier) @check.url (string . (_) @check.path) (template_string (string_fragment) @check.path)] @path
    . [
      (object (pair key: [(string (_) @check.key) (_) @check.key] value: [(string) @method [(member_expression) @check.constant] @method (_) @arguments]))
      (object [(spread_element) (shorthand_property_identifier) @check.key] @arguments)
      (object)
      (_) @arguments
    ]?))
  @channel.send (#starts-with? @check.path "/" "api/") (#any-of? @check.url "url" "uri" "path" "endpoint")
  (#eq? @check.key "method") (#capitalised? @check.constant) (#set! channel "http") (#set! method "GET") (#set! from "fetch"))
((call_expression
  function: [(await_expression (_) @callee) (_) @callee] @check.call
  arguments: (arguments . (string (string_fragment) @check.verb) @method . (_) @path))
  @channel.send (#ends-with? @check.call "send" "call" "Call") (#any-of? @check.verb "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD")
  (#set! channel "http") (#set! from "fetch"))
