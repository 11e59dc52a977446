from nystkit.cohort.order import is_reference, usual_order


def test_visits_follow_the_time_that_their_labels_state():
    labels = ["Screening", "baseline", "day3", "week2", "12weeks", "month6", "year1", "followup"]
    assert sorted(sorted(labels), key=usual_order) == labels
    assert sorted(["v10", "v2", "post", "pre"], key=usual_order) == ["pre", "post", "v2", "v10"]


def test_a_drug_is_not_taken_for_the_time_before_it():
    assert is_reference("PreOp")
    assert not is_reference("pregabalin")
