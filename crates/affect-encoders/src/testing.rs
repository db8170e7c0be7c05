//! Tiny models with arbitrary weights, for tests that must run offline.
//!
//! Their features mean nothing, but differ from one input to the next. One seed gives the same model on every machine
//! and in every release.
//!
//! ```
//! use affect_encoders::{TextEncoder, testing};
//!
//! let folder = tempfile::tempdir()?;
//! testing::write_text_model(folder.path(), 1)?;
//! assert_eq!(TextEncoder::open(folder.path())?.encode(&["hello"])?.dim(), (1, 24));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::path::Path;
use std::{fs, io};

use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::{Map, Value, json};

// Neither is a multiple of a vector's length, so that tests reach the kernels' ragged edges.
const WIDTH: usize = 24;
const INNER_WIDTH: usize = 40;
const LAYERS: usize = 2;
const HEADS: usize = 2;

/// Writes a BERT sentence encoder to `folder`: 24 features of unit length, from up to 64 letters and digits.
///
/// # Errors
///
/// If `folder` cannot be made or written.
pub fn write_text_model(folder: impl AsRef<Path>, seed: u64) -> io::Result<()> {
    let folder = folder.as_ref();
    let symbols = || ('a'..='z').chain('0'..='9');
    let tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"].map(String::from).into_iter();
    let tokens = tokens.chain(symbols().map(String::from)).chain(symbols().map(|symbol| format!("##{symbol}")));
    let vocabulary: Map<_, _> = tokens.zip((0..).map(Value::from)).collect();

    let mut tensors = Tensors::default();
    tensors.add("embeddings.word_embeddings.weight", &[vocabulary.len(), WIDTH]);
    tensors.add("embeddings.position_embeddings.weight", &[80, WIDTH]);
    tensors.add("embeddings.token_type_embeddings.weight", &[2, WIDTH]);
    tensors.add_with_bias("embeddings.LayerNorm", &[WIDTH]);
    tensors.add_layers(
        "encoder.layer",
        WIDTH,
        ["attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"],
        ["intermediate.dense", "output.dense"],
        ["attention.output.LayerNorm", "output.LayerNorm"],
    );
    tensors.write(folder, seed)?;

    let config = json!({
        "model_type": "bert", "hidden_size": WIDTH, "intermediate_size": INNER_WIDTH, "num_attention_heads": HEADS,
        "num_hidden_layers": LAYERS, "hidden_act": "gelu", "vocab_size": vocabulary.len(), "max_position_embeddings": 80,
    });
    let tokenizer = json!({
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {
            "type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "strip_accents": null,
            "lowercase": true,
        },
        "pre_tokenizer": { "type": "BertPreTokenizer" },
        "post_processor": { "type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3] },
        "model": {
            "type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100, "vocab": vocabulary,
        },
    });
    let modules = json!([
        { "idx": 0, "name": "0", "path": "", "type": "sentence_transformers.models.Transformer" },
        { "idx": 1, "name": "1", "path": "1_Pooling", "type": "sentence_transformers.models.Pooling" },
        { "idx": 2, "name": "2", "path": "2_Normalize", "type": "sentence_transformers.models.Normalize" },
    ]);
    fs::create_dir_all(folder.join("1_Pooling"))?;
    [
        ("config.json", config),
        ("tokenizer.json", tokenizer),
        ("modules.json", modules),
        ("sentence_bert_config.json", json!({ "max_seq_length": 66, "do_lower_case": false })),
        ("1_Pooling/config.json", json!({ "word_embedding_dimension": WIDTH, "pooling_mode_mean_tokens": true })),
    ]
    .into_iter()
    .try_for_each(|(file, mut contents)| {
        // The order of keys would otherwise depend on which features of serde_json the build has.
        contents.sort_all_objects();
        fs::write(folder.join(file), contents.to_string())
    })
}

/// Writes a Whisper encoder to `folder`: 3 blocks of 24 features, from windows of up to 2 s.
///
/// # Errors
///
/// If `folder` cannot be made or written.
pub fn write_speech_model(folder: impl AsRef<Path>, seed: u64) -> io::Result<()> {
    write_whisper(folder.as_ref(), seed, WIDTH)
}

/// As [`write_speech_model`], with blocks of 128 features: wide enough to run in eight bits.
///
/// # Errors
///
/// If `folder` cannot be made or written.
pub fn write_wide_speech_model(folder: impl AsRef<Path>, seed: u64) -> io::Result<()> {
    write_whisper(folder.as_ref(), seed, 128)
}

fn write_whisper(folder: &Path, seed: u64, width: usize) -> io::Result<()> {
    let mut tensors = Tensors::default();
    tensors.add_with_bias("model.encoder.conv1", &[width, 80, 3]);
    tensors.add_with_bias("model.encoder.conv2", &[width, width, 3]);
    tensors.add("model.encoder.embed_positions.weight", &[100, width]);
    tensors.add_with_bias("model.encoder.layer_norm", &[width]);
    tensors.add_layers(
        "model.encoder.layers",
        width,
        ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj", "self_attn.out_proj"],
        ["fc1", "fc2"],
        ["self_attn_layer_norm", "final_layer_norm"],
    );
    tensors.write(folder, seed)?;
    let config = json!({
        "model_type": "whisper", "d_model": width, "encoder_ffn_dim": INNER_WIDTH, "encoder_attention_heads": HEADS,
        "encoder_layers": LAYERS, "activation_function": "gelu", "num_mel_bins": 80, "max_source_positions": 100,
    });
    fs::write(folder.join("config.json"), config.to_string())
}

/// Names and shapes.
#[derive(Default)]
struct Tensors(Vec<(String, Vec<usize>)>);

impl Tensors {
    fn add(&mut self, name: &str, shape: &[usize]) {
        self.0.push((name.to_owned(), shape.to_vec()));
    }

    fn add_with_bias(&mut self, name: &str, shape: &[usize]) {
        self.add(&format!("{name}.weight"), shape);
        self.add(&format!("{name}.bias"), &shape[..1]);
    }

    fn add_layers(
        &mut self,
        stack: &str,
        width: usize,
        attention: [&str; 4],
        [expand, contract]: [&str; 2],
        norms: [&str; 2],
    ) {
        for layer in 0..LAYERS {
            let mut add = |part, shape: &[usize]| self.add_with_bias(&format!("{stack}.{layer}.{part}"), shape);
            attention.into_iter().for_each(|part| add(part, &[width, width]));
            add(expand, &[INNER_WIDTH, width]);
            add(contract, &[width, INNER_WIDTH]);
            norms.into_iter().for_each(|part| add(part, &[width]));
        }
    }

    fn write(&self, folder: &Path, seed: u64) -> io::Result<()> {
        let data: Vec<_> = self.0.iter().map(|(name, shape)| arbitrary_values(name, shape, seed)).collect();
        let views = self.0.iter().zip(&data).map(|((name, shape), data)| {
            (name, TensorView::new(Dtype::F32, shape.clone(), data).expect("the data was made for this shape"))
        });
        fs::create_dir_all(folder)?;
        fs::write(folder.join("model.safetensors"), safetensors::serialize(views, None).map_err(io::Error::other)?)
    }
}

/// Values within 0.25 of 0, or of 1 for a normalisation's scale. `tests/reference/make.py` repeats this recipe.
fn arbitrary_values(name: &str, shape: &[usize], seed: u64) -> Vec<u8> {
    let step = |state: u64, input: u8| state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(input.into());
    let centre = if shape.len() == 1 && name.ends_with("weight") { 1.0 } else { 0.0 };
    let mut state = name.bytes().fold(seed, step);
    let mut next = || {
        state = step(state, 1);
        centre + (state >> 48) as f32 / 131_072.0 - 0.25_f32
    };
    (0..shape.iter().product()).flat_map(|_: usize| next().to_le_bytes()).collect()
}
