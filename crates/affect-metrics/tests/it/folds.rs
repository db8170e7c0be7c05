use affect_metrics::{Error, Folds, Groups, KFold};

#[test]
fn stratified_folds_test_each_row_once_and_share_out_each_class() {
    let labels = [vec!['a'; 23], vec!['b'; 11], vec!['c'; 2]].concat();
    let folds = KFold::new(5).repeats(3).stratified(&labels).unwrap();
    let mut tested = vec![0; labels.len()];
    for split in folds.splits() {
        let count = |class| split.test.iter().filter(|&&row| labels[row] == class).count();
        assert!(matches!((count('a'), count('b'), count('c'), split.test.len()), (4..=5, 2..=3, 0..=1, 7..=8)));
        assert!(
            split.train.len() + split.test.len() == labels.len()
                && split.train.iter().all(|row| !split.test.contains(row))
        );
        split.test.iter().for_each(|&row| tested[row] += 1);
    }
    assert_eq!(tested, vec![3; labels.len()]);
}

#[test]
fn the_seed_decides_the_folds_and_repeats_differ() {
    let folds = |seed| KFold::new(2).repeats(2).seed(seed).shuffled(40).unwrap();
    assert_eq!(folds(1), folds(1));
    assert_ne!(folds(1), folds(2));
    let splits: Vec<_> = folds(1).splits().collect();
    assert_ne!(splits[0].test, splits[2].test);
}

#[test]
fn grouped_folds_keep_speakers_whole_and_balance_classes() {
    // Six speakers of four rows, each with one emotion: every fold should get one speaker of each.
    let speakers: Vec<usize> = (0..24).map(|row| row % 6).collect();
    let labels: Vec<bool> = speakers.iter().map(|&speaker| speaker < 3).collect();
    for split in KFold::new(3).repeats(5).grouped(&labels, &Groups::new(&speakers)).unwrap().splits() {
        assert!(split.test.iter().all(|&test| split.train.iter().all(|&train| speakers[test] != speakers[train])));
        assert_eq!((split.test.len(), split.test.iter().filter(|&&row| labels[row]).count()), (8, 4));
    }
}

#[test]
fn fewer_groups_than_folds_give_a_fold_each() {
    let folds = KFold::new(5).grouped(&[0, 1, 2], &Groups::new(&["a", "b", "b"])).unwrap();
    assert_eq!(folds.splits().count(), 2);
}

#[test]
fn leave_one_out_holds_out_each_row() {
    let splits: Vec<_> = Folds::leave_one_out(3).unwrap().splits().map(|split| (split.train, split.test)).collect();
    assert_eq!(splits, [(vec![1, 2], vec![0]), (vec![0, 2], vec![1]), (vec![0, 1], vec![2])]);
}

#[test]
fn folds_that_leave_nothing_to_train_on_are_refused() {
    assert!(matches!(Folds::given(&[[4, 4, 4]]), Err(Error::TooFew { what: "folds", .. })));
    assert!(matches!(Folds::given(&[vec![0, 1], vec![0, 1, 1]]), Err(Error::Mismatch { .. })));
    assert!(matches!(KFold::new(1).shuffled(9), Err(Error::Parameter { name: "folds", .. })));
}
