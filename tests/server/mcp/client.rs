//! The least that speaks MCP over stdio, for the tests and the benchmark.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

pub struct Client {
    pub server: Child,
    replies: BufReader<ChildStdout>,
    last_id: u64,
    /// The result of the handshake.
    pub greeting: Value,
}

impl Client {
    pub fn start(command: &mut Command) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut client = Self { server, replies, last_id: 0, greeting: Value::Null };
        client.greeting = client.request("initialize", Self::hello())["result"].take();
        client.notify("notifications/initialized", json!({}));
        client
    }

    pub fn hello() -> Value {
        let client = json!({"name": "test", "version": "1"});
        json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client})
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(&json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    /// Returns the request's id, without waiting.
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.write(
            &json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}),
        );
        self.last_id
    }

    pub fn receive(&mut self) -> Value {
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap_or_else(|_| panic!("the server sent {line:?}"))
    }

    /// The next reply must be this request's.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        let reply =
            std::iter::repeat_with(|| self.receive()).find(|message| !message["id"].is_null());
        reply.filter(|reply| reply["id"] == id).expect("another request was answered")
    }

    /// The text of a tool's answer, or of its error.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let reply = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        let text = reply["result"]["content"][0]["text"].as_str();
        let text = text.unwrap_or_else(|| panic!("{reply}")).to_owned();
        if reply["result"]["isError"] == true { Err(text) } else { Ok(text) }
    }

    fn write(&mut self, message: &Value) {
        self.server.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).unwrap();
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
