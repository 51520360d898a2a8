<!-- What the arms share: materials, motors, and the gripper's drive. -->
<mujoco>
  <compiler angle="radian"/>
  <option timestep="0.005" integrator="implicitfast" cone="elliptic" impratio="10"/>

  <asset>
    <material name="shell" rgba="0.9 0.91 0.92 1" specular="0.3" shininess="0.5"/>
    <material name="steel" rgba="0.56 0.6 0.65 1" specular="0.5" shininess="0.6"/>
    <material name="graphite" rgba="0.2 0.22 0.26 1" specular="0.4" shininess="0.6"/>
    <material name="rubber" rgba="0.07 0.07 0.08 1" specular="0.2"/>
    <material name="teal" rgba="0.1 0.42 0.48 1" specular="0.3"/>
  </asset>

  <default>
    <geom material="shell" mass="0"/>
    <joint axis="0 1 0" armature="0.1" damping="0.5"/>
    <default class="large">
      <position kp="1500" kv="70" forcerange="-150 150"/>
    </default>
    <default class="small">
      <joint armature="0.03" damping="0.1"/>
      <position kp="150" kv="5" forcerange="-28 28"/>
    </default>
    <!-- Trim is only drawn. -->
    <default class="trim">
      <geom contype="0" conaffinity="0" material="graphite"/>
    </default>
    <default class="finger">
      <joint type="slide" range="-0.045 0" armature="0.3" damping="0"/>
      <geom type="box" size="0.011 0.004 0.046" mass="0.05" material="rubber" priority="1"
            friction="1.2 0.01" condim="4" solref="0.01 1" solimp="0.98 0.999 0.001"/>
    </default>
  </default>

  <!-- The fingers' joints read zero when open, and the tendon's length is the travel of one. -->
  <tendon>
    <fixed name="fingers">
      <joint joint="left_finger" coef="0.5"/>
      <joint joint="right_finger" coef="0.5"/>
    </fixed>
  </tendon>
  <equality>
    <joint joint1="left_finger" joint2="right_finger" solref="0.01 1" solimp="0.98 0.999 0.001"/>
  </equality>
  <actuator>
    <position name="gripper" tendon="fingers" kp="3000" kv="60" ctrlrange="-0.045 0"
              forcerange="-30 30"/>
    <position class="large" joint="shoulder_pan"/>
    <position class="large" joint="shoulder_lift"/>
    <position class="large" joint="elbow"/>
    <position class="small" joint="wrist_pitch"/>
    <position class="small" joint="wrist_yaw"/>
    <position class="small" joint="wrist_roll"/>
  </actuator>
</mujoco>
