use std::fs;

use affect_core::ndarray::array;
use affect_core::{Classes, Error, FileFault, Label, ModelFile, Result, Scaler, ScalerModel};
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
struct Toy<L>(Classes<L>);

impl<L: Label + Serialize> ModelFile for Toy<L> {
    const KIND: &'static str = "toy";

    fn class_names(&self) -> Vec<String> {
        self.0.names()
    }

    fn validate(&self) -> Result<()> {
        self.0.validate()
    }
}

fn toy<L: Label>(labels: &[L]) -> Toy<L> {
    Toy(Classes::encode(labels).unwrap().0)
}

fn scaler() -> ScalerModel {
    Scaler::new().fit(&array![[1.0], [3.0]]).unwrap()
}

fn fault<M>(result: Result<M>) -> FileFault {
    match result {
        Err(Error::ModelFile { fault, .. }) => fault,
        _ => panic!("the file was not refused"),
    }
}

#[test]
fn the_layout_is_the_documented_one() {
    let body = b"\x03toy\x01\x017\x01\x07\x01\x01";
    let expected = [&b"\x89AFFECT\n\x01\0\0\0"[..], &crc32fast::hash(body).to_le_bytes(), b"\x0b\0\0\0\0\0\0\0", body];
    assert_eq!(toy(&[7u8]).to_bytes().unwrap(), expected.concat());
}

#[test]
fn every_cut_and_every_flipped_bit_is_refused() {
    let bytes = scaler().to_bytes().unwrap();
    for at in 0..bytes.len() {
        assert!(ScalerModel::from_bytes(&bytes[..at]).is_err());
        for bit in 0..8 {
            let mut altered = bytes.clone();
            altered[at] ^= 1 << bit;
            assert!(ScalerModel::from_bytes(&altered).is_err());
        }
    }
}

#[test]
fn each_fault_is_told_apart() {
    let mut bytes = scaler().to_bytes().unwrap();
    assert_eq!(fault(ScalerModel::from_bytes(b"text,label\n")), FileFault::NotAModel);
    assert_eq!(fault(ScalerModel::from_bytes(&[&bytes[..], b"\n"].concat())), FileFault::Damaged);
    let wrong_kind = FileFault::WrongKind { expected: "toy".into(), found: "scaler".into() };
    assert_eq!(fault(Toy::<u8>::from_bytes(&bytes)), wrong_kind);
    bytes[23] = 1;
    assert_eq!(fault(ScalerModel::from_bytes(&bytes)), FileFault::TooLarge);
    bytes[8] = 2;
    assert_eq!(fault(ScalerModel::from_bytes(&bytes)), FileFault::Newer(2));
}

#[test]
fn an_enum_whose_variants_moved_is_refused() {
    #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
    enum Old {
        Joy,
        Sad,
    }
    #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
    enum New {
        Anger,
        Joy,
    }
    let bytes = toy(&[Old::Joy, Old::Sad]).to_bytes().unwrap();
    assert!(matches!(fault(Toy::<New>::from_bytes(&bytes)), FileFault::WrongLabels { .. }));
}

#[test]
fn loading_repeats_the_checks_of_fitting() {
    let unsorted = affect_core::testing::seal(b"\x03toy\x02\x017\x013\x02\x07\x03\x02\x01\x01");
    assert_eq!(
        fault(Toy::<u8>::from_bytes(&unsorted)),
        FileFault::Invalid("the classes are not distinct and sorted".into())
    );
}

#[test]
fn a_failed_save_leaves_the_old_file_whole() {
    struct Unsaveable;
    impl Serialize for Unsaveable {
        fn serialize<S: serde::Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
            Err(serde::ser::Error::custom("no"))
        }
    }
    impl ModelFile for Unsaveable {
        const KIND: &'static str = "unsaveable";
        fn validate(&self) -> Result<()> {
            Ok(())
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    scaler().save(&path).unwrap();
    assert!(Unsaveable.save(&path).is_err());
    assert_eq!(ScalerModel::load(&path).unwrap(), scaler());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);

    let missing = folder.path().join("absent").join("model");
    assert!(scaler().save(&missing).unwrap_err().to_string().starts_with(missing.to_str().unwrap()));
}

#[cfg(unix)]
#[test]
fn saving_replaces_the_file_at_once_and_keeps_its_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (path, link) = (folder.path().join("model"), folder.path().join("link"));
    fs::write(&path, "old").unwrap();
    fs::set_permissions(&path, PermissionsExt::from_mode(0o600)).unwrap();
    symlink(&path, &link).unwrap();
    let reader = fs::File::open(&path).unwrap();

    scaler().save(&link).unwrap();
    assert_eq!(std::io::read_to_string(reader).unwrap(), "old");
    assert_eq!(ScalerModel::load(&path).unwrap(), scaler());
    assert!(link.is_symlink());
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
}
