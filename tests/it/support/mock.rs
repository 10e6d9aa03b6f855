//! A model's server on loopback that answers as a test tells it to.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use curate::llm::{Address, Client, Consent, Endpoint};
use serde_json::{Value, json};

pub struct Mock {
    address: SocketAddr,
    state: Arc<State>,
}

#[derive(Default)]
struct State {
    requests: Mutex<Vec<Request>>,
    delay: Mutex<Duration>,
    has_stopped: AtomicBool,
}

#[derive(Clone, Debug)]
pub struct Request {
    /// With the query string.
    pub path: String,
    /// Names are in lower case.
    pub headers: HashMap<String, String>,
    pub body: Value,
}

#[derive(Clone, Debug)]
pub struct Response {
    status: u16,
    headers: Vec<(String, String)>,
    chunks: Vec<Vec<u8>>,
    ending: Ending,
}

#[derive(Clone, Copy, Debug)]
pub enum Ending {
    Clean,
    /// The connection closes in the middle of the body.
    Dropped,
    /// Nothing more comes until the client hangs up.
    Stalled,
}

impl Mock {
    /// Streams a normal reply, in the wire format that was asked for. The function runs on the request's own thread,
    /// so it may block to hold a reply back.
    pub fn replying(reply: impl Fn(&Value) -> String + Send + Sync + 'static) -> Self {
        Self::responding(move |request| match request.path.contains("/messages") {
            true => Response::anthropic(&reply(&request.body)),
            false => Response::openai(&reply(&request.body)),
        })
    }

    /// Gives these responses in order, and then the last one again.
    pub fn scripted(responses: impl IntoIterator<Item = Response>) -> Self {
        let (responses, next) = (Vec::from_iter(responses), AtomicUsize::new(0));
        Self::responding(move |_| responses[next.fetch_add(1, SeqCst).min(responses.len() - 1)].clone())
    }

    pub fn responding(respond: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { address: listener.local_addr().unwrap(), state: Arc::default() };
        let (state, respond) = (mock.state.clone(), Arc::new(respond));
        thread::spawn(move || {
            for stream in listener.incoming().flatten().take_while(|_| !state.has_stopped.load(SeqCst)) {
                let (state, respond) = (state.clone(), respond.clone());
                thread::spawn(move || {
                    let request = Request::read(&stream)?;
                    state.requests.lock().unwrap().push(request.clone());
                    let delay = *state.delay.lock().unwrap();
                    thread::sleep(delay);
                    respond(&request).write(&stream)
                });
            }
        });
        mock
    }

    /// Waits this long before each response.
    pub fn delayed(self, delay: Duration) -> Self {
        *self.state.delay.lock().unwrap() = delay;
        self
    }

    pub fn url(&self) -> String {
        format!("http://{}/v1", self.address)
    }

    pub fn endpoint(&self) -> Endpoint {
        Endpoint::new(Address::parse(&self.url()).unwrap(), "mock")
    }

    pub fn client(&self) -> Client {
        Client::new(&self.endpoint(), &Consent::default()).unwrap()
    }

    /// The body of each request so far.
    pub fn requests(&self) -> Vec<Value> {
        self.received().into_iter().map(|request| request.body).collect()
    }

    pub fn received(&self) -> Vec<Request> {
        self.state.requests.lock().unwrap().clone()
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        self.state.has_stopped.store(true, SeqCst);
        // Wakes the listener, so that it sees the flag.
        TcpStream::connect(self.address).ok();
    }
}

impl Request {
    fn read(stream: &TcpStream) -> io::Result<Self> {
        let mut reader = BufReader::new(stream);
        let head: Vec<String> =
            (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let path = head.first().and_then(|line| line.split(' ').nth(1)).ok_or(io::ErrorKind::UnexpectedEof)?.to_owned();
        let fields = head.iter().filter_map(|line| line.split_once(": "));
        let headers: HashMap<_, _> = fields.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect();
        let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
        reader.read_exact(&mut body)?;
        Ok(Self { path, headers, body: serde_json::from_slice(&body).unwrap_or_default() })
    }
}

impl Response {
    pub fn raw(status: u16, media_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self { status, headers: Vec::new(), chunks: vec![body.into()], ending: Ending::Clean }
            .header("content-type", media_type)
    }

    pub fn json(status: u16, body: Value) -> Self {
        Self::raw(status, "application/json", body.to_string())
    }

    /// A stream of events. A string is sent as it is, and an event with a `type` is named after it.
    pub fn events(events: impl IntoIterator<Item = Value>) -> Self {
        let chunks = events.into_iter().map(|event| match (event.as_str(), event["type"].as_str()) {
            (Some(line), _) => format!("{line}\n\n").into_bytes(),
            (_, Some(name)) => format!("event: {name}\ndata: {event}\n\n").into_bytes(),
            _ => format!("data: {event}\n\n").into_bytes(),
        });
        Self { chunks: chunks.collect(), ..Self::raw(200, "text/event-stream", "") }
    }

    pub fn openai(text: &str) -> Self {
        let words = text.split_inclusive(' ').map(|word| json!({"choices": [{"delta": {"content": word}}]}));
        Self::events(words.chain([
            json!({"choices": [{"delta": {}, "finish_reason": "stop"}]}),
            json!({"choices": [], "usage": {"completion_tokens": text.split(' ').count()}}),
            json!("data: [DONE]"),
        ]))
    }

    pub fn anthropic(text: &str) -> Self {
        let delta = |word| json!({"type": "content_block_delta", "delta": {"type": "text_delta", "text": word}});
        let usage = json!({"output_tokens": text.split(' ').count()});
        Self::events(text.split_inclusive(' ').map(delta).chain([
            json!({"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": usage}),
            json!({"type": "message_stop"}),
        ]))
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    pub fn ending(self, ending: Ending) -> Self {
        Self { ending, ..self }
    }

    /// Each byte in an HTTP chunk of its own, so that the client gets them apart however the network joins them.
    pub fn byte_by_byte(self) -> Self {
        Self { chunks: self.chunks.concat().into_iter().map(|byte| vec![byte]).collect(), ..self }
    }

    fn write(&self, mut stream: &TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let headers: String = self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let head = format!(
            "HTTP/1.1 {} Mock\r\n{headers}transfer-encoding: chunked\r\nconnection: close\r\n\r\n",
            self.status
        );
        stream.write_all(head.as_bytes())?;
        for chunk in self.chunks.iter().filter(|chunk| !chunk.is_empty()) {
            stream.write_all(&[format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat())?;
        }
        match self.ending {
            Ending::Clean => stream.write_all(b"0\r\n\r\n"),
            Ending::Dropped => Ok(()),
            Ending::Stalled => stream.read(&mut [0]).map(drop),
        }
    }
}
