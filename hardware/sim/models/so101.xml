<!-- A 0.65 kg arm with the SO-101's five joints, link lengths and one moving jaw. Zero is the
     middle of each joint's range. Nothing cancels gravity, so its servos sag under load. -->
<mujoco model="so101">
  <compiler angle="radian"/>
  <option timestep="0.004" integrator="implicitfast" cone="elliptic" impratio="10"/>
  <asset>
    <material name="print" rgba="0.96 0.78 0.12 1" specular="0.2"/>
    <material name="servo" rgba="0.1 0.1 0.11 1" specular="0.4"/>
  </asset>
  <default>
    <joint axis="0 1 0" armature="0.028" damping="0.1"/>
    <geom type="box" material="print"/>
    <position kp="18" kv="1.2" forcerange="-2.9 2.9"/>
    <default class="servo">
      <geom size="0.0124 0.018 0.0226" mass="0.055" material="servo" contype="0" conaffinity="0"/>
    </default>
    <default class="jaw">
      <geom mass="0.012" priority="1" friction="1.2 0.01" condim="4" solref="0.01 1"
            solimp="0.98 0.999 0.001"/>
    </default>
  </default>
  <worldbody>
    <body name="base">
      <geom size="0.042 0.05 0.007" pos="0.015 0 0.007" mass="0.06"/>
      <geom size="0.02 0.024 0.024" pos="0.005 0 0.038" mass="0.03"/>
      <geom class="servo" pos="0.028 0 0.042" euler="0 1.5708 1.5708"/>
      <body name="shoulder" pos="0.0388 0 0.0624">
        <joint name="shoulder_pan" axis="0 0 -1" range="-1.92 1.92"/>
        <geom size="0.028 0.021 0.012" pos="0.016 0 0.014" mass="0.045"/>
        <geom class="servo" pos="0.0304 0 0.043"/>
        <body name="upper_arm" pos="0.0304 0 0.0542">
          <joint name="shoulder_lift" range="-1.745 1.745"/>
          <geom size="0.011 0.026 0.06" pos="0 0 0.055" mass="0.048"/>
          <geom class="servo" pos="0.017 0 0.1126" euler="0 1.5708 0"/>
          <body name="lower_arm" pos="0.028 0 0.1126">
            <joint name="elbow_flex" range="-1.69 1.69"/>
            <geom size="0.055 0.025 0.01" pos="0.047 0 0.003" mass="0.049"/>
            <geom class="servo" pos="0.123 0 0.0052" euler="0 1.5708 0"/>
            <body name="wrist" pos="0.1349 0 0.0052">
              <joint name="wrist_flex" range="-1.658 1.658"/>
              <geom size="0.02 0.024 0.011" pos="0.012 0 0" mass="0.024"/>
              <geom class="servo" pos="0.043 0 0" size="0.018 0.0124 0.02"/>
              <body name="hand" pos="0.0611 0 0" xyaxes="0 -1 0 0 0 -1">
                <joint name="wrist_roll" axis="0 0 -1" range="-2.74 2.84"/>
                <geom size="0.02 0.026 0.006" pos="0 0 0.006" mass="0.02"/>
                <geom class="servo" pos="0 -0.008 0.0234" size="0.018 0.0226 0.0124"/>
                <geom class="jaw" size="0.008 0.004 0.047" pos="0 0.016 0.059"/>
                <site name="tool" pos="0 0 0.096" size="0.002" group="5"/>
                <body name="jaw" pos="0 -0.02 0.0234">
                  <joint name="jaw" axis="1 0 0" range="-0.17 1.745" armature="0.02"/>
                  <geom class="jaw" size="0.008 0.004 0.044" pos="0 0.007 0.0434"
                        euler="-0.16 0 0"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <tendon>
    <fixed name="jaw"><joint joint="jaw" coef="1"/></fixed>
  </tendon>
  <actuator>
    <position joint="shoulder_pan"/>
    <position joint="shoulder_lift"/>
    <position joint="elbow_flex"/>
    <position joint="wrist_flex"/>
    <position joint="wrist_roll"/>
    <position name="gripper" tendon="jaw" kp="8" kv="0.5" ctrlrange="-0.17 1.745"
              forcerange="-1 1"/>
  </actuator>
  <keyframe>
    <key name="home" qpos="0 -0.5 0.1 1.4 0 0"/>
  </keyframe>
</mujoco>
