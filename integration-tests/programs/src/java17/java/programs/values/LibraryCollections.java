package programs.values;

import static programs.Compared.expect;
import static programs.Compared.iterated;
import static programs.Compared.see;
import static programs.Compared.text;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashBiMap;
import com.google.common.collect.ImmutableBiMap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Multimap;
import com.google.gson.Gson;
import com.google.gson.JsonParser;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.ListValue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.eclipse.collections.api.factory.Lists;
import org.eclipse.collections.api.factory.Maps;
import org.eclipse.collections.api.factory.Sets;
import org.eclipse.collections.api.map.MapIterable;
import org.eclipse.collections.impl.list.mutable.primitive.IntArrayList;
import org.springframework.http.HttpHeaders;
import org.springframework.ui.ModelMap;
import org.springframework.util.LinkedMultiValueMap;
import scala.jdk.javaapi.CollectionConverters;

/** The collections of libraries, in sizes that take each of their layouts. */
public final class LibraryCollections {
  public static void main(String[] args) throws Exception {
    for (int size : new int[] {0, 1, 2, 3, 4, 5, 9, 10, 11, 40, 900}) {
      // These collide in small tables.
      List<Integer> items =
          IntStream.range(0, size).mapToObj(it -> it % 3 * 4096 + it * 64).toList();
      Map<Integer, String> entries = new LinkedHashMap<>();
      items.forEach(item -> entries.put(item, "v" + item));
      guava(items, entries);
      eclipse(items, entries);
      scala(items, entries);
      FileDescriptorProto file =
          FileDescriptorProto.newBuilder()
              .addAllPublicDependency(items)
              .addAllDependency(entries.values())
              .build();
      iterated(file.getPublicDependencyList(), file.getDependencyList());
    }
    iterated(ListValue.getDefaultInstance().getValuesList());
    LinkedMultiValueMap<String, Integer> lists = new LinkedMultiValueMap<>();
    lists.add("a", 1);
    HttpHeaders headers = new HttpHeaders();
    headers.add("Accept", "text/plain");
    iterated(
        new ModelMap("b", 2).addAttribute("a", 1),
        lists,
        headers,
        HttpHeaders.readOnlyHttpHeaders(headers));

    String json = "{\"b\":[1,2.5,true,null],\"a\":{\"c\":\"d\"}}";
    for (Object tree : List.of(new ObjectMapper().readTree(json), JsonParser.parseString(json))) {
      see(tree);
      expect(tree.toString().replace(":", "=").replace(",", ", "));
    }
    iterated(new Gson().fromJson(json, Object.class));
  }

  private static void guava(List<Integer> items, Map<Integer, String> entries) {
    ImmutableList<Integer> list = ImmutableList.copyOf(items);
    ImmutableMap<Integer, String> map = ImmutableMap.copyOf(entries);
    iterated(list, list.reverse(), list.subList(items.size() / 2, items.size()));
    iterated(
        ImmutableSet.copyOf(items),
        ImmutableSet.copyOf(items).asList(),
        ImmutableSortedSet.copyOf(items));
    iterated(map, map.keySet(), map.values(), ImmutableSortedMap.copyOf(entries));
    iterated(ImmutableBiMap.copyOf(entries), HashBiMap.create(entries));
    Multimap<Integer, String> multimap = ArrayListMultimap.create();
    entries.forEach(multimap::put);
    see(multimap);
    expect(text(multimap.asMap()));
  }

  private static void eclipse(List<Integer> items, Map<Integer, String> entries) {
    iterated(
        Lists.mutable.withAll(items),
        Lists.immutable.withAll(items),
        Lists.fixedSize.withAll(items));
    iterated(
        Sets.mutable.withAll(items),
        Sets.immutable.withAll(items),
        Sets.mutable.<Integer>withAll(items).with(null));
    for (MapIterable<Integer, String> map :
        List.<MapIterable<Integer, String>>of(
            Maps.mutable.withMap(entries), Maps.immutable.withAll(entries))) {
      see(map);
      Map<Integer, String> inOrder = new LinkedHashMap<>();
      map.forEachKeyValue(inOrder::put);
      expect(text(inOrder));
    }
    IntArrayList numbers = new IntArrayList();
    items.forEach(numbers::add);
    see(numbers);
    expect(text(numbers.collect(it -> it)));
  }

  private static void scala(List<Integer> items, Map<Integer, String> entries) {
    var buffer = CollectionConverters.asScala(items);
    var map = CollectionConverters.asScala(entries);
    for (scala.collection.Iterable<?> collection :
        List.<scala.collection.Iterable<?>>of(
            buffer.toVector(),
            buffer.toVector().drop(27),
            buffer.toSet(),
            scala.collection.mutable.ArrayBuffer.from(buffer),
            scala.collection.mutable.HashSet.from(buffer),
            buffer.toList().take(10))) {
      see(collection);
      expect(text(CollectionConverters.asJava(collection)));
    }
    for (scala.collection.Map<Integer, String> collection :
        List.<scala.collection.Map<Integer, String>>of(
            scala.collection.immutable.Map.from(map),
            scala.collection.mutable.HashMap.from(map),
            scala.collection.mutable.LinkedHashMap.from(map))) {
      see(collection);
      expect(text(CollectionConverters.asJava(collection)));
    }
  }
}
