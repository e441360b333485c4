<?xml version="1.0" encoding="UTF-8"?>
<state name="Limits" showFilter="false"
       description="The container's memory, direct buffers, Metaspace and file descriptors, each beside its limit. A limit of 0 is none. If there are several JVMs, select one."
       icon="iVBORw0KGgoAAAANSUhEUgAAABAAAAAQCAYAAAAf8/9hAAAAjElEQVR4XmNgGCgg3NgTjy5GNBBq6NESaej5gi5OFJBqaOACar4CxP/R5YgCwg0980GayTIA5G+YZpINgPmbsAENDWxAyZlAvEqibZIoSAjZ33gNEGntlwT68ShCUfcr0fqeEGR/4zRAqKnbEij4FF0RPgzXLNLYnQoU+ImugBBGGIBFkhg8nAygBAAAno34y0VUrZ8AAAAASUVORK5CYII=">
  <pageFilter kind="TYPE" type="nativescope.Memory"/>
  <histogram groupBy="jvmName">
    <table sortColumn="MAXcontainerUsed:memory">
      <column id="itemhistogram.key" width="300"/>
      <column id="MAXcontainerUsed:memory" sortAscending="false" width="190"/>
      <column id="MAXcontainerLimit:memory" width="200"/>
      <column id="MAXdescriptors:number" width="200"/>
      <column id="MAXmetaspace:memory" width="170"/>
    </table>
  </histogram>
  <listAndChart>
    <listSettings sortColumn="startTime:timestamp">
      <column id="startTime:timestamp" width="190"/>
      <column id="containerUsed:memory" width="120"/>
      <column id="containerLimit:memory" width="130"/>
      <column id="descriptors:number" width="130"/>
      <column id="descriptorLimit:number" width="160"/>
      <column id="metaspace:memory" width="100"/>
      <column id="metaspaceLimit:memory" width="140"/>
      <column id="direct:memory" width="120"/>
      <column id="directLimit:memory" width="160"/>
    </listSettings>
    <chartSettings barChartAttributes="resident:memory;Maximum,metaspace:memory;Maximum,descriptors:number;Maximum"/>
  </listAndChart>
</state>
