package io.nativescope.jmc;

import io.nativescope.analysis.Analysis;
import io.nativescope.analysis.Report;
import io.nativescope.analysis.Thresholds;
import org.openjdk.jmc.common.item.IItem;
import org.openjdk.jmc.common.item.IItemCollection;
import org.openjdk.jmc.common.item.IItemIterable;

/** Feeds a recording that JMC has loaded to the analysis. */
public final class Items {
    private Items() {}

    public static Report analyse(IItemCollection items, Thresholds thresholds) {
        Analysis analysis = new Analysis();
        for (IItemIterable ofOneType : items) {
            if (Analysis.wants(ofOneType.getType().getIdentifier())) {
                ItemEvent event = new ItemEvent(ofOneType.getType());
                for (IItem item : ofOneType) {
                    analysis.accept(event.showing(item));
                }
            }
        }
        return analysis.report(thresholds);
    }
}
