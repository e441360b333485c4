package io.nativescope.jmc;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Collectors;
import org.openjdk.jmc.common.item.IItem;
import org.openjdk.jmc.common.item.IItemCollection;
import org.openjdk.jmc.common.item.IType;

/**
 * Gives a page a {@code StreamModel} with the {@link PageEvents} in it. A parser extension would be plainer, but Mission Control
 * looks for those only on its own class path, which a plugin is not on.
 */
final class PageModel {
    /** All of a recording's pages share one. */
    private static final Map<Object, Object> MADE = new WeakHashMap<>();

    private PageModel() {}

    static synchronized Object withPageEvents(Object model) throws ReflectiveOperationException {
        if (!MADE.containsKey(model)) {
            MADE.put(model, make(model));
        }
        return MADE.get(model);
    }

    private static Object make(Object model) throws ReflectiveOperationException {
        List<DerivedType> derived = PageEvents.of(
                (IItemCollection) model.getClass().getMethod("getItems").invoke(model));
        Set<String> replaced =
                derived.stream().map(each -> each.type().getIdentifier()).collect(Collectors.toSet());
        Object[] recorded = (Object[]) field(model, "eventsByType").get(model);
        Class<?> eventArray = recorded.getClass().getComponentType();
        List<Object> all = new ArrayList<>();
        for (Object each : recorded) {
            if (!replaced.contains(Items.withoutRandomEnd(
                    ((IType<?>) eventArray.getMethod("getType").invoke(each)).getIdentifier()))) {
                all.add(each);
            }
        }
        for (DerivedType each : derived) {
            all.add(eventArray.getConstructors()[0].newInstance(
                    each.items().toArray(IItem[]::new), each.type(), new String[] {"Nativescope"}));
        }
        Constructor<?> ofModel = model.getClass().getDeclaredConstructors()[0];
        Constructor<?> ofArrays = ofModel.getParameterTypes()[0].getConstructors()[0];
        ofModel.setAccessible(true);
        return ofModel.newInstance(ofArrays.newInstance(
                all.toArray((Object[]) Array.newInstance(eventArray, 0)),
                field(model, "chunkRanges").get(model),
                ofArrays.getParameterTypes()[2].getConstructor().newInstance()));
    }

    static Field field(Object holder, String name) throws NoSuchFieldException {
        Field field = holder.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
