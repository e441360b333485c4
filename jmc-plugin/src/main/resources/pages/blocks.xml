<?xml version="1.0" encoding="UTF-8"?>
<state name="Native Memory" showFilter="false"
       description="Live blocks by library and line. Select a row to see its bytes and its stack. To weigh the flame graph, choose Bytes at the End."
       icon="iVBORw0KGgoAAAANSUhEUgAAABAAAAAQCAYAAAAf8/9hAAAAjElEQVR4XmNgGCgg3NgTjy5GNBBq6NESaej5gi5OFJBqaOACar4CxP/R5YgCwg0980GayTIA5G+YZpINgPmbsAENDWxAyZlAvEqibZIoSAjZ33gNEGntlwT68ShCUfcr0fqeEGR/4zRAqKnbEij4FF0RPgzXLNLYnQoU+ImugBBGGIBFkhg8nAygBAAAno34y0VUrZ8AAAAASUVORK5CYII=">
  <pageFilter kind="TYPE" type="nativescope.BlockSnapshot"/>
  <topic value="nativescope_blocks"/>
  <histogram groupBy="library">
    <table sortColumn="SUMbytesAtEnd:memory">
      <column id="itemhistogram.key" width="300"/>
      <column id="SUMbytesAtEnd:memory" sortAscending="false" width="190"/>
      <column id="SUMliveAtEnd:number" width="190"/>
      <column id="MAXlostBytes:memory" width="170"/>
    </table>
    <child parentGroupBy="library" groupBy="place">
      <table sortColumn="SUMbytesAtEnd:memory">
        <column id="itemhistogram.key" width="560"/>
        <column id="SUMbytesAtEnd:memory" sortAscending="false" width="190"/>
        <column id="SUMliveAtEnd:number" width="190"/>
        <column id="MAXlostBytes:memory" width="170"/>
      </table>
    </child>
  </histogram>
  <listAndChart selectedSubTab="1">
    <listSettings sortColumn="startTime:timestamp">
      <column id="startTime:timestamp" width="190"/>
      <column id="place:text" width="420"/>
      <column id="bytes:memory" width="110"/>
      <column id="level:number" width="110"/>
      <column id="oldestAge:timespan" width="110"/>
      <column id="jvmName:text" width="220"/>
    </listSettings>
    <chartSettings barChartAttributes="bytes:memory;Maximum"/>
  </listAndChart>
</state>
