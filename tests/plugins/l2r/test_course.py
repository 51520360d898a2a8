import numpy as np

from motorium.plugins.l2r.quadruped.course import Course


def test_a_course_that_was_held_back_is_free_once_it_rests(body, plan):
    course, stuck = Course(body, np.zeros(3)), np.zeros(3)
    course.aim(plan("trot").stages[0])
    for _ in range(50):
        course.advance(0.02, stuck)
    assert course.is_held_back
    course.rest_at(stuck)
    assert not course.is_held_back
