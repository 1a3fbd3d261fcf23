; Jobs, and messages between the processes of a desktop application.
; The grammar reads `await f<T>(x)` as a call of `await f`.

; BullMQ and Bull. An address is the name of a queue, or that and the name of a job.

((new_expression constructor: (_) @object arguments: (arguments . (_) @path . [(arrow_function) (function_expression) (identifier) (member_expression) (call_expression)] @value))
  @channel.serve (#ends-with? @object "Worker") (#set! imports "bullmq") (#set! from "bullmq")
  (#set! channel "queue") (#set! declares_handler))
((call_expression
  function: (member_expression object: [(_) @object] @path) @check.call
  arguments: (arguments . (string) @label (_) @value .))
  @channel.serve (#ends-with? @check.call ".process") (#not-contains? @label "*") (#set! from "bull")
  (#set! channel "queue") (#set! template "$1/$2") (#set! declares_handler))
((call_expression function: (member_expression object: [(_) @object] @path) @check.call arguments: (arguments (_) @value .))
  @channel.serve (#ends-with? @check.call ".process") (#set! from "bull") (#set! channel "queue") (#set! declares_handler))

((call_expression
  function: (member_expression object: [(_) @object] @path property: (_) @name) @check.call
  arguments: (arguments . [(string) (identifier) (member_expression)] @path . (_)))
  @channel.send (#ends-with? @check.call ".add") (#set! from "bull bullmq") (#set! channel "queue") (#set! template "$1/$2") (#set! also))
((call_expression function: (member_expression object: [(_) @object] @path property: (_) @name) @check.call)
  @channel.send (#ends-with? @check.call ".addBulk") (#set! from "bull bullmq") (#set! channel "queue") (#set! template "$1/$?") (#set! also))
((call_expression function: (member_expression object: [(_) @object] @path property: (_) @name) @check.call)
  @channel.send (#ends-with? @check.call "ueue.add" ".addBulk" ".upsertJobScheduler") (#set! from "bull bullmq") (#set! channel "queue"))
; Sets have an `add` too, but give it one plain value.
((call_expression
  function: (member_expression object: [(_) @object] @path property: (_) @name) @check.call
  arguments: [(arguments . (_) . (_)) (arguments . (object))])
  @channel.send (#ends-with? @check.call ".add") (#set! from "bull bullmq") (#set! channel "queue"))

; NestJS's processors

([
  (export_statement
    decorator: (decorator (call_expression function: (_) @check.name arguments: (arguments . [(object (pair key: (_) @check.key value: (_) @path)) (_) @path])))
    declaration: (_) @body)
  (class_declaration
    decorator: (decorator (call_expression function: (_) @check.name arguments: (arguments . [(object (pair key: (_) @check.key value: (_) @path)) (_) @path])))
    body: (_) @body)
] @route.group (#eq? @check.name "Processor") (#eq? @check.key "name") (#set! imports "@nestjs/bull @nestjs/bullmq"))
((decorator
  (call_expression
    function: (identifier) @check.name
    arguments: (arguments . [(object (pair key: (_) @check.key value: (_) @path)) [(string) (identifier) (member_expression)] @path])))
  @channel.serve (#eq? @check.name "Process") (#eq? @check.key "name") (#not-contains? @path "*") (#set! imports "@nestjs/bull")
  (#set! grouped) (#set! channel "queue"))
((decorator (call_expression function: (identifier) @check.name)) @channel.serve
  (#eq? @check.name "Process") (#set! imports "@nestjs/bull") (#set! grouped) (#set! channel "queue"))
((method_definition name: (_) @check.name) @channel.serve
  (#eq? @check.name "process") (#set! imports "@nestjs/bullmq") (#set! grouped) (#set! channel "queue"))

; NestJS's microservices

((decorator (call_expression function: (identifier) @check.name arguments: (arguments . [(object (pair value: (_) @path) .) (_) @path])))
  @channel.serve (#set! imports "@nestjs/microservices") (#any-of? @check.name "MessagePattern" "EventPattern") (#set! channel "message"))
((call_expression
  function: (member_expression object: (_) @object property: (_) @name)
  arguments: (arguments . [(object (pair value: (_) @path) .) (_) @path] . (_) .))
  @channel.send (#set! imports "@nestjs/microservices") (#any-of? @name "send" "emit")
  (#set! from "@nestjs/microservices") (#set! channel "message") (#set! also))

; Tauri's `invoke`: the global one, or under any such name, as its wrappers have too.

((call_expression
  function: [
    (await_expression [(identifier) (member_expression)] @callee)
    [(identifier) (member_expression)] @callee
  ] @check.call
  arguments: (arguments . (_) @path))
  @channel.send (#ends-with? @check.call ".invoke") (#starts-with? @callee "window.__TAURI" "__TAURI") (#set! channel "tauri"))

((call_expression
  function: [(await_expression [(_) @object] @callee) [(_) @object] @callee] @check.call
  arguments: (arguments . [(string) (template_string) (identifier) (member_expression)] @path))
  @channel.send (#ends-with? @check.call "nvoke" "INVOKE" "Command" "Cmd" "Tauri")
  (#set! from "@tauri-apps/api window") (#set! channel "tauri") (#set! also))

; Tauri's events

((call_expression
  function: [(await_expression (_) @object) (_) @object] @check.call
  arguments: (arguments . (_) @path . (_) @value .))
  @channel.serve (#set! imports "@tauri-apps/api") (#ends-with? @check.call "listen" "once")
  (#set! from "@tauri-apps/api") (#set! channel "tauri event") (#set! also))
((call_expression function: (_) @object arguments: (arguments . (_) @path))
  @channel.send (#set! imports "@tauri-apps/api") (#ends-with? @object "emit")
  (#set! from "@tauri-apps/api") (#set! channel "tauri event") (#set! also))

; Electron. What goes to a window has a channel of its own.

((call_expression
  function: [
    (member_expression object: (_) @check.object property: (_) @name)
    (await_expression (member_expression object: (_) @check.object property: (_) @name))
  ] @check.call
  arguments: (arguments . (_) @path))
  @channel.send (#ends-with? @check.object "ipcRenderer" "ipc" "window.electron" "window.electronAPI" "window.api")
  (#ends-with? @check.call ".invoke" ".send" ".sendSync" ".postMessage") (#set! channel "electron") (#set! also))
((call_expression function: (member_expression) @check.call arguments: (arguments . (_) @path . (_) @value .))
  @channel.serve (#ends-with? @check.call "ipcMain.handle" "ipcMain.handleOnce" "ipcMain.on" "ipcMain.once" "ipc.handle")
  (#set! channel "electron") (#set! declares_handler) (#set! also))
((call_expression function: (member_expression property: (_) @name) @check.call arguments: (arguments . (_) @path))
  @channel.send (#ends-with? @check.call "ebContents.send" "ebContents?.send" ".sender.send" "event.reply")
  (#set! channel "electron window"))
((call_expression function: (member_expression) @check.call arguments: (arguments . (_) @path . (_) @value .))
  @channel.serve (#ends-with? @check.call "ipcRenderer.on" "ipcRenderer.once" "ipcRenderer.addListener")
  (#set! channel "electron window") (#set! also))

; What a preload script exposes is called as a member of something on `window`.

([(pair key: (_) @label value: [(arrow_function) (function_expression)] @check.body) (method_definition name: (_) @label body: (_) @check.body)]
  @channel.serve (#set! imports "electron") (#contains? @check.body "ipcRenderer") (#set! channel "electron") (#set! template "exposed $1"))
((call_expression
  function: [
    (member_expression object: (member_expression) @check.object property: (_) @label)
    (await_expression (member_expression object: (member_expression) @check.object property: (_) @label))
  ] @check.call)
  @channel.send (#starts-with? @check.call "window." "await window.")
  (#not-ends-with? @check.object "location" "history" "Storage" "document" "console" "navigator" "clipboard" "parent")
  (#set! channel "electron") (#set! edge "calls") (#set! template "exposed $1") (#set! also))
