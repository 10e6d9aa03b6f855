//! A small valid example of each thing that is read.

pub const TABLES: &[&str] = &[
    "id,prompt,answer\n1,\"why, \"\"now\"\"\",\"a\nb\"\n2,né,1.10\n",
    "sep=;\r\nReport;;\r\n\r\nid;text;label\r\n1;fever;yes\r\n;;\r\n2;\"rash\";no\r\n",
    "text\tspans\nné rash\t[[3, 7, \"SX\"]]\n",
    "prompt, chosen, rejected\rwhy, \"a, b\", c\r",
    "text,raw_data_id\n<|user|> hi <|eos|> <|ai|> né <|eos|> <|eod|>,1\n",
    "id,case_num,pn_num,feature_num,annotation,location,pn_history,feature_text\n1,0,1,2,['né rash'],['0 2;3 7'],né rash,Rash\n",
    ",ID,TEXT,Label,prob\n0,7.0,fell,1.0,0.9\n1,8.0,pain,0.0,0.2\n2,7.0,home,1.0,0.1\n",
    "ROW_ID,HADM_ID,CATEGORY,TEXT\n1,7,Nursing,\"seen [**2101-1-1**]\n\"\n2,,ECG,sinus\n",
    "keywords,article\n\"rain, floods\",It rained.\n",
    r#"{"data": {"prompt": "why", "answer": "né"}, "n": 1.10}
{"data": {"prompt": "how", "answer": "so\n"}, "n": null}"#,
    r#"[{"messages": [{"role": "user", "content": [{"type": "text", "text": "hi"}]},
  {"role": "assistant", "content": "né", "tool_calls": [{"function": {"name": "f", "arguments": "{}"}}]}]},
 {"messages": [{"from": "human", "value": "a"}, {"from": "gpt", "value": "b"}]}]"#,
    r#"{"text": {"0": "a", "1": "b"}, "label": {"0": 1, "1": 0}}"#,
    r#"{"0": {"text": "a"}, "1": {"text": "b"}}"#,
    r#"{"rows": [{"text": "a"}, {"text": "b"}]}"#,
    r#"{"text": "né rash", "tokens": ["[CLS]", "ne", "ra", "sh"], "attention": [0, 0.1, 0.2, 1]}"#,
    r#"{"text": "né rash", "spans": [{"start": 0, "end": 7, "label": "SX", "ranges": [[0, 2], [3, 7]]}]}"#,
    r#"{"id": 1, "text": "né rash", "entities": [{"id": 4, "label": "SX", "start_offset": 3, "end_offset": 7}], "relations": [{"from_id": 4, "to_id": 4}]}"#,
    r#"{"text": "né rash", "_input_hash": 1, "_task_hash": 2, "answer": "accept", "tokens": [{"text": "né", "start": 0, "end": 2, "id": 0}, {"text": "rash", "start": 3, "end": 7, "id": 1}], "spans": [{"start": 3, "end": 7, "label": "SX", "token_start": 1, "token_end": 1}], "relations": [{"head": 0, "child": 1}]}"#,
    r#"[{"id": 1, "data": {"text": "né rash"}, "annotations": [{"result": [{"id": "a", "from_name": "label", "to_name": "text", "value": {"start": 3, "end": 7, "text": "rash", "labels": ["SX"]}}, {"from_id": "a", "to_id": "a", "type": "relation"}]}]}]"#,
    r#"[{"id": 1, "annotation_id": 2, "text": "né rash", "label": [{"start": 3, "end": 7, "text": "rash", "labels": ["SX"]}]}]"#,
    "-DOCSTART- -X- O\n\n# id = 1\nné NN B-SX\nrash NN I-SX\n. . O\n\nok NN O\nfever NN S-SX\n",
];

/// About the text `né rash\nand fever`.
pub const BRAT: &[&str] = &[
    "T1\tSX 0 2;3 7\tné rash\nT2\tSX 12 17\tfever\nR1\tWith Arg1:T1 Arg2:T2\nE1\tSX:T2\nA1\tNegated E1\n#1\tAnnotatorNotes T1\tseen\n",
];

/// For two items, `né rash` and `a fever`, with ids 1 and 2.
pub const PREDICTIONS: &[&str] = &[
    "id,location\n001,0 2;3 7\n2,\n",
    "id,location\n1,\"['0 2;3 7', '3 4']\"\n2,[]\n",
    "id,probs,tokens\n1,[0.1 0.9 0.8],['ne' 'ra' '##sh']\n2,\"[0, 1]\",\n",
    r#"{"id": 1, "text": "né rash", "spans": [{"start": 3, "end": 7, "label": "SX", "text": "rash", "in": "text"}]}
{"id": 2, "entities": [[2, 7, "SX"]]}"#,
    r#"{"probs": [0.9, 0.1, 0.9], "offset_mapping": [[0, 0], [0, 2], [2, 7]]}
{"predictions": [{"start": 2, "end": 7, "score": 0.9, "entity": "B-SX"}]}"#,
    "né O\nra B-SX\nsh I-SX\n\na O\nfever B-SX\n",
];

/// For the text `né 🤒 rash`.
pub const WEIGHTS: &[&str] = &[
    "tensor([[0.1, 0.9, 1e-3]], device='cuda:0')",
    "[[0, 2, 0.1], [5, 9, 0.9]]",
    "[('[CLS]', 0), ('ne', 0.1), ('[UNK]', 1), ('ra', 0.9), ('##sh', 0.9), ('[SEP]', 0), ('rash', 1)]",
    r#"[["<s>", 0], ["nÃ©", 0.1], ["ĠðŁ", 1], ["¤Ĵ", 1], ["Ġrash", 1], ["</s>", 0]]"#,
    r#"[{"token": "▁né", "weight": 0.1}, {"token": "<0xF0>", "weight": 0.9}]"#,
    "[{'start': 0, 'end': 2, 'score': np.float32(0.1), 'entity': 'B-SX'}]",
];

pub const CHATS: &[&str] = &[
    "intro <|system|> be brief <|eos|> <|user|> hi <|eos|> <|ai|> né <|eos|> <|eod|>",
    r#"[{"role": "user", "content": [{"type": "image"}, {"type": "text", "text": "a"}, {"text": "b"}]}, {"from": "gpt", "value": 1}]"#,
    r#"[{"role": "assistant", "content": null, "tool_calls": [{"function": {"name": "f", "arguments": {"a": 1}}}]}]"#,
    r#"{"role": "assistant", "content": "né", "function_call": {"name": "f", "arguments": "{}"}}"#,
];

pub const LOCATIONS: &[&str] = &["['40 46;53 56', \"12 21\"]", r"['\x31 2', '3\u00204']"];

pub const TAG_LISTS: &[&str] = &["rain, floods; 雨、风", r#"["rain", "say \"no\"", "a, b", 1, ["c"]]"#];

pub const REPLIES: &[&str] = &[
    "Sure:\n```json\n{\"items\": [{\"instruction\": \"Why?\", \"input\": \"<noinput>\", \"solution\": \"Né.\"}]}\n```",
    r#"{"items": [{"exchanges": [{"user": "a", "assistant": "b"}, {"role": "user", "content": "c"}]}]}"#,
    r#"[{"tags": ["rain", "floods"]}, {"article": "It rained."}]"#,
    "1. **Instruction :** Why?\nInput: x\nSolution: Né.\n---\nTask Number: 2\nQuestion: a\nAnswer: b",
    "Conversation 1:\nPatient: hi\nAI-Assistant: hello\nAnswer: yes\n###\nUser: a\nAI: b",
    "ID;Question;Answer\n1;\"Why?\";\"a; \"\"b\"\"\"\nQ2;How?;so\n",
    "- Tags: rain, floods\n2) 雨，风\n",
];

pub const STREAMS: &[&str] = &[
    r#": ping

data: {"model": "m", "choices": [{"delta": {"content": "<think>a</think>né"}}]}

data: {"choices": [{"delta": {"content": " rash"}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 9}}

data: [DONE]
"#,
    r#"event: message_start
data: {"type": "message_start", "message": {"usage": {"input_tokens": 9, "cache_read_input_tokens": 1}}}

event: content_block_delta
data: {"type": "content_block_delta", "delta": {"type": "text_delta", "text": "né"}}

event: message_delta
data: {"type": "message_delta", "delta": {"stop_reason": "end_turn"}}
"#,
    "event: error\ndata: {\"error\": {\"code\": 400, \"type\": \"invalid_request\", \"message\": \"né\"}}\n\n",
];
