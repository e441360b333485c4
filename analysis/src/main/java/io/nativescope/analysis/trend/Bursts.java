package io.nativescope.analysis.trend;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Finds a leak that comes and goes: the floor climbs a staircase. A warm-up in stages has one too, but its steps shrink, or
 * it has been level for longer than it ever paused.
 */
final class Bursts {
    private static final int LEAST_STEPS = 3;

    /** With so many steps, a long pause is likelier to be chance than the end. */
    private static final int MANY_STEPS = 5;

    /** A climb of the floor between two pauses. */
    private record Step(long start, long end, long height) {}

    private Bursts() {}

    static Optional<Growth> find(Floor floor, long start, long minRise, long period) {
        long length = floor.end - start;
        boolean isWholeLife = start == floor.start;
        long rise = floor.rise(start, floor.end);
        if (rise < minRise || !isWholeLife && floor.rise(start - length, start) > rise / 8) {
            return Optional.empty();
        }
        List<Step> steps = steps(floor, start, Math.max(length / 32, 2 * period), isWholeLife);
        long mean = steps.stream().mapToLong(Step::height).sum() / steps.size();
        long noise = floor.deepestFall(steps.get(0).start(), floor.end);
        steps.removeIf(step -> step.height() < Math.max(noise, mean / 8));
        if (steps.size() < (isWholeLife ? LEAST_STEPS : LEAST_STEPS + 1) || mean < Math.max(minRise, 2 * noise)) {
            return Optional.empty();
        }
        long since = steps.get(0).start();
        long climbing =
                steps.stream().mapToLong(step -> step.end() - step.start()).sum();
        boolean pauses = 4 * climbing < 3 * (steps.get(steps.size() - 1).end() - since);
        return pauses
                        && goesOn(steps, floor, period)
                        && keepsPace(steps, floor.end, mean)
                        && floor.isUnlikeEarlier(since)
                ? Optional.of(Growth.of(floor, since))
                : Optional.empty();
    }

    private static boolean goesOn(List<Step> steps, Floor floor, long period) {
        long longestPause = 0;
        for (int i = 1; i < steps.size(); i++) {
            longestPause = Math.max(
                    longestPause, steps.get(i).start() - steps.get(i - 1).end());
        }
        long quiet = floor.end - steps.get(steps.size() - 1).end() - period;
        return quiet <= (steps.size() < MANY_STEPS ? 1.25 : 2.5) * longestPause;
    }

    /** A last step that is under way may still be low. */
    private static boolean keepsPace(List<Step> steps, long end, long mean) {
        Step last = steps.get(steps.size() - 1);
        int counted = steps.size() >= MANY_STEPS ? 3 : steps.size() > LEAST_STEPS && last.end() == end ? 2 : 1;
        return steps.subList(steps.size() - counted, steps.size()).stream().anyMatch(step -> 2 * step.height() >= mean);
    }

    /** What a JVM already holds at its first snapshot is a step too. */
    private static List<Step> steps(Floor floor, long start, long leastPause, boolean isWholeLife) {
        List<Step> steps = new ArrayList<>();
        if (isWholeLife && floor.at(start) > 0) {
            steps.add(new Step(start, start, floor.at(start)));
        }
        for (long time : floor.climbsAfter(start)) {
            long height = floor.rise(time - 1, time);
            Step last = steps.isEmpty() ? null : steps.get(steps.size() - 1);
            if (last != null && time - last.end() <= leastPause) {
                steps.set(steps.size() - 1, new Step(last.start(), time, last.height() + height));
            } else {
                steps.add(new Step(time - 1, time, height));
            }
        }
        return steps;
    }
}
