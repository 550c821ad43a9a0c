<?xml version="1.0" encoding="UTF-8"?>
<!-- The values that `artemis create` gives a new broker, except where a comment says otherwise. -->
<configuration xmlns="urn:activemq">
  <core xmlns="urn:activemq:core">
    <name>rig</name>
    <security-enabled>${rig.users}</security-enabled>
    <!-- Nothing reads it, and the broker starts sooner without. -->
    <jmx-management-enabled>false</jmx-management-enabled>

    <bindings-directory>${rig.data}/bindings</bindings-directory>
    <journal-directory>${rig.data}/journal</journal-directory>
    <large-messages-directory>${rig.data}/large-messages</large-messages-directory>
    <paging-directory>${rig.data}/paging</paging-directory>

    <journal-type>NIO</journal-type>
    <journal-pool-files>10</journal-pool-files>
    <max-redelivery-records>1</max-redelivery-records>
    <!-- In nanoseconds. `artemis create` measures the disk to choose these two. -->
    <journal-buffer-timeout>100000</journal-buffer-timeout>
    <page-sync-timeout>100000</page-sync-timeout>
    <!-- The usual 90% would block every test on a well-filled disk. -->
    <max-disk-usage>100</max-disk-usage>

    <security-settings>
      <security-setting match="#">
        <permission type="manage" roles="admin"/>
        <permission type="createAddress" roles="admin,app"/>
        <permission type="deleteAddress" roles="admin,app"/>
        <permission type="createDurableQueue" roles="admin,app"/>
        <permission type="deleteDurableQueue" roles="admin,app"/>
        <permission type="createNonDurableQueue" roles="admin,app"/>
        <permission type="deleteNonDurableQueue" roles="admin,app"/>
        <permission type="send" roles="admin,app,restricted"/>
        <permission type="consume" roles="admin,app,restricted"/>
        <permission type="browse" roles="admin,app,restricted"/>
      </security-setting>
    </security-settings>

    <address-settings>
      <address-setting match="#">
        <dead-letter-address>DLQ</dead-letter-address>
        <expiry-address>ExpiryQueue</expiry-address>
        <redelivery-delay>0</redelivery-delay>
        <auto-create-addresses>true</auto-create-addresses>
        <auto-create-queues>true</auto-create-queues>
        <auto-delete-addresses>false</auto-delete-addresses>
        <auto-delete-queues>false</auto-delete-queues>
        <address-full-policy>PAGE</address-full-policy>
        <max-size-bytes>-1</max-size-bytes>
        <page-size-bytes>10M</page-size-bytes>
        <max-read-page-bytes>20M</max-read-page-bytes>
        <max-read-page-messages>-1</max-read-page-messages>
      </address-setting>
    </address-settings>

    <addresses>
      <address name="DLQ">
        <anycast><queue name="DLQ"/></anycast>
      </address>
      <address name="ExpiryQueue">
        <anycast><queue name="ExpiryQueue"/></anycast>
      </address>
    </addresses>
  </core>
</configuration>
