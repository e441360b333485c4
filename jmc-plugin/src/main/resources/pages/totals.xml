<?xml version="1.0" encoding="UTF-8"?>
<state name="Totals by Kind" showFilter="false"
       description="Exact counts, also where stacks were sampled. Select a kind, and Chart shows its live count."
       icon="iVBORw0KGgoAAAANSUhEUgAAABAAAAAQCAYAAAAf8/9hAAAAOElEQVR4XmNgoCcQaej5j4zR5QmCkWYANsXYxHACbIqxieEE2BRjE8MJsCnGJkaSYmxiowZQAQAAIfHtkYpo38AAAAAASUVORK5CYII=">
  <pageFilter kind="TYPE" type="nativescope.HandleTotal"/>
  <histogram groupBy="kind">
    <table sortColumn="SUMleftOpen:number">
      <column id="itemhistogram.key" width="300"/>
      <column id="SUMleftOpen:number" sortAscending="false" width="170"/>
      <column id="SUMopens:number" width="150"/>
      <column id="MAXlevel:number" width="170"/>
    </table>
  </histogram>
  <listAndChart selectedSubTab="1">
    <listSettings sortColumn="startTime:timestamp">
      <column id="startTime:timestamp" width="190"/>
      <column id="kind:text" width="200"/>
      <column id="level:number" width="130"/>
      <column id="opens:number" width="130"/>
      <column id="leftOpen:number" width="130"/>
    </listSettings>
    <chartSettings barChartAttributes="level:number;Maximum"/>
  </listAndChart>
</state>
