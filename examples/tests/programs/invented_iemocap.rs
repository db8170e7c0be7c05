//! A small corpus in IEMOCAP's layout, in which the voice tells angry and sad, and only the face tells happy from
//! neutral.

use std::f64::consts::TAU;
use std::fs;
use std::path::Path;

use fastrand::Rng;

const MARKERS: &str = "CH1 CH2 CH3 FH1 FH2 FH3 LC1 LC2 LC3 LC4 LC5 LC6 LC7 LC8 RC1 RC2 RC3 RC4 RC5 RC6 RC7 RC8 LLID \
    RLID MH MNOSE LNSTRL TNOSE RNSTRL LBM0 LBM1 LBM2 LBM3 RBM0 RBM1 RBM2 RBM3 LBRO1 LBRO2 LBRO3 LBRO4 RBRO1 RBRO2 \
    RBRO3 RBRO4 Mou1 Mou2 Mou3 Mou4 Mou5 Mou6 Mou7 Mou8 LHD RHD";

/// Each code with its pitch in hertz, its amplitude, and how far the lips and cheeks move in millimetres.
const EMOTIONS: [(&str, f64, f64, f64); 6] = [
    ("ang", 280.0, 0.5, 0.0),
    ("sad", 110.0, 0.02, 0.0),
    ("neu", 180.0, 0.1, 0.0),
    ("hap", 180.0, 0.1, 8.0),
    ("exc", 180.0, 0.1, 8.0),
    ("xxx", 230.0, 0.2, 3.0),
];

/// Writes two sessions. In each dialogue, both actors say each of the six codes six times.
pub fn write(root: &Path) {
    let mut rng = Rng::with_seed(1);
    for (session, wearer) in [(1, 'F'), (1, 'M'), (2, 'F'), (2, 'M')] {
        let (folder, dialogue) = (root.join(format!("Session{session}")), format!("Ses0{session}{wearer}_impro01"));
        let mut evaluation = String::from("% [START_TIME - END_TIME] TURN_NAME EMOTION [V, A, D]\n\n");
        for speaker in ['F', 'M'] {
            for (turn, (code, pitch, amplitude, smile)) in EMOTIONS.repeat(6).into_iter().enumerate() {
                let id = format!("{dialogue}_{speaker}{turn:03}");
                evaluation += &format!("[{turn}.0 - {turn}.3]\t{id}\t{code}\t[2.5, 2.5, 2.5]\nC-E1:\tOther;\t()\n\n");
                let (pitch, amplitude) = (pitch * (1.0 + 0.1 * rng.f64()), amplitude * (1.0 + 0.3 * rng.f64()));
                save(&folder.join(format!("sentences/wav/{dialogue}/{id}.wav")), voice(pitch, amplitude));
                // During the other actor's turns, the markers show a listener.
                let smile = if speaker == wearer { smile + rng.f64() } else { 8.0 * rng.f64() };
                save(&folder.join(format!("sentences/MOCAP_rotated/{dialogue}/{id}.txt")), face(smile));
            }
        }
        save(&folder.join(format!("dialog/EmoEvaluation/{dialogue}.txt")), evaluation);
    }
}

fn save(path: &Path, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

/// A 16-bit WAV file of 0.3 s at 16 kHz: a buzz that swells and rises, the more so the louder it is.
pub fn voice(pitch: f64, amplitude: f64) -> Vec<u8> {
    let sample = |at: u32| {
        let time = f64::from(at) / 16_000.0;
        let phase = TAU * pitch * time * (1.0 + amplitude * time);
        let wave: f64 = (1..=20).map(f64::from).map(|harmonic| (harmonic * phase).sin() / harmonic).sum();
        (8_000.0 * amplitude * (1.0 + 8.0 * amplitude * time) * wave) as i16
    };
    let data: Vec<u8> = (0..4800).map(sample).flat_map(i16::to_le_bytes).collect();
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let (length, format) = (data.len() as u32, words(&[16, 0x1_0001, 16_000, 32_000, 0x10_0002]));
    [b"RIFF", &words(&[length + 36])[..], b"WAVEfmt ", &format, b"data", &words(&[length]), &data].concat()
}

/// A file of markers in which the eyelids are never seen and the chin is lost in one frame.
fn face(smile: f64) -> String {
    let labels: String = (1..=55).map(|marker| format!("X{marker:02} Y{marker:02} Z{marker:02} ")).collect();
    let mut file = format!("Frame# Time {MARKERS}\n{labels}\n");
    for frame in 0..12 {
        file += &format!("{frame} {:.5}", f64::from(frame) / 120.0);
        for (marker, name) in MARKERS.split(' ').enumerate() {
            let moves = ["Mou", "LC", "RC"].iter().any(|region| name.starts_with(region));
            let scale = 1.0 + if moves { smile / 40.0 * (1.0 + f64::from(frame) / 12.0) } else { 0.0 };
            let lost = name.ends_with("LID") || (name, frame) == ("CH2", 3);
            for rest in [marker * 7 % 40, marker * 11 % 50, marker * 3 % 20] {
                file += &format!(" {:.3}", if lost { f64::NAN } else { rest as f64 * scale });
            }
        }
        file += "\n";
    }
    file
}
