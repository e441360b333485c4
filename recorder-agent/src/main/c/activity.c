#include "activity.h"

int64_t activity_since(const Activity *earlier) {
    Activity now = os_activity();
    int64_t worked = now.worked - earlier->worked;
    if (now.sleeps == earlier->sleeps || now.pause_mark != earlier->pause_mark) {
        return worked;
    }
    // The readings themselves are left out, so that a wait for a core during one cannot count as time blocked.
    int64_t passed = now.began - earlier->ended;
    if (now.waited_for_core < 0 || earlier->waited_for_core < 0) {
        return now.preemptions == earlier->preemptions ? passed : worked;
    }
    return passed - (now.waited_for_core - earlier->waited_for_core);
}
